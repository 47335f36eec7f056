/** Trino's Delta Lake connector. */
@NullMarked
package io.lakecache.trino.delta;

import org.jspecify.annotations.NullMarked;
