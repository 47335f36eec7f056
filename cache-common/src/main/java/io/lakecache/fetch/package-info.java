/** A node's part of a warm-up: finding the bytes that a reader will want, and fetching them into the block cache. */
@NullMarked
package io.lakecache.fetch;

import org.jspecify.annotations.NullMarked;
