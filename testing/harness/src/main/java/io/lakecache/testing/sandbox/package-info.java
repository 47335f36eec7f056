/** A local lakehouse of real processes on loopback. */
@NullMarked
package io.lakecache.testing.sandbox;

import org.jspecify.annotations.NullMarked;
