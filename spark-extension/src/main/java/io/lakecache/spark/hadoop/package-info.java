/** The block cache under Hadoop's file systems. */
@NullMarked
package io.lakecache.spark.hadoop;

import org.jspecify.annotations.NullMarked;
