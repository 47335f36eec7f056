/** Key indexes: for each range of each file, which rows may hold a key. */
@NullMarked
package io.lakecache.index;

import org.jspecify.annotations.NullMarked;
