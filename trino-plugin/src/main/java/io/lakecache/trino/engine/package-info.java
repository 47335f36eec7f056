/** What we need of Trino's engine, in terms of the SPI. */
@NullMarked
package io.lakecache.trino.engine;

import org.jspecify.annotations.NullMarked;
