/** Benchmarks and the demo: Lakecache beside the stock engine, with the answers compared. */
@NullMarked
package io.lakecache.testing.bench;

import org.jspecify.annotations.NullMarked;
