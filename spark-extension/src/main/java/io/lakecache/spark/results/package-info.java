/** The result cache in Spark's planner. */
@NullMarked
package io.lakecache.spark.results;

import org.jspecify.annotations.NullMarked;
