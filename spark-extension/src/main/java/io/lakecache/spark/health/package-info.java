/** The files of Spark's tables by partition, their compaction, and the gate that writes pass. */
@NullMarked
package io.lakecache.spark.health;

import org.jspecify.annotations.NullMarked;
