/** Whole results, and the partial aggregates of single ranges. */
@NullMarked
package io.lakecache.result;

import org.jspecify.annotations.NullMarked;
