/** The entry point that Trino's Maven artifacts lack. */
@NullMarked
package io.lakecache.testing.trino;

import org.jspecify.annotations.NullMarked;
