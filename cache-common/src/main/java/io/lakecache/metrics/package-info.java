/** Counts of what the caches did. */
@NullMarked
package io.lakecache.metrics;

import org.jspecify.annotations.NullMarked;
