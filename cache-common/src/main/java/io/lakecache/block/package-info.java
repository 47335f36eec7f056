/** The block cache: pages of remote files. */
@NullMarked
package io.lakecache.block;

import org.jspecify.annotations.NullMarked;
