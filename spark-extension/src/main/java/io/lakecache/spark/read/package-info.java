/** Reads one range through the predicate and row caches, whatever the table's format. Runs on the executors. */
@NullMarked
package io.lakecache.spark.read;

import org.jspecify.annotations.NullMarked;
