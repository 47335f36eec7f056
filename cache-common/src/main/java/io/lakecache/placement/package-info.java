/** Which node caches what. */
@NullMarked
package io.lakecache.placement;

import org.jspecify.annotations.NullMarked;
