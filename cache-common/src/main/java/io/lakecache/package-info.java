/** The caches of one node. */
@NullMarked
package io.lakecache;

import org.jspecify.annotations.NullMarked;
