/** The filters that joins put on scans. */
@NullMarked
package io.lakecache.spark.joins;

import org.jspecify.annotations.NullMarked;
