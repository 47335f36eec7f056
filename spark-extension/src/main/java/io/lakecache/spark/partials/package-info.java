/** Partial aggregates by range, so that after a write only the changed files are aggregated again. */
@NullMarked
package io.lakecache.spark.partials;

import org.jspecify.annotations.NullMarked;
