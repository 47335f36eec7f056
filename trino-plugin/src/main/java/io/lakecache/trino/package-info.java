/** The plugin's entry points, and the wrapper around a stock connector. */
@NullMarked
package io.lakecache.trino;

import org.jspecify.annotations.NullMarked;
