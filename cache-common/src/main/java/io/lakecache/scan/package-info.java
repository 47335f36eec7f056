/** Decides how one range of a file is read under a filter. */
@NullMarked
package io.lakecache.scan;

import org.jspecify.annotations.NullMarked;
