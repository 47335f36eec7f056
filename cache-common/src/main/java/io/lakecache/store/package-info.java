/** Bounded storage in memory and on local disk, under every layer. */
@NullMarked
package io.lakecache.store;

import org.jspecify.annotations.NullMarked;
