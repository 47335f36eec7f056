/** Lakecache's statements in Spark SQL, and the jobs that carry them out. */
@NullMarked
package io.lakecache.spark.warmup;

import org.jspecify.annotations.NullMarked;
