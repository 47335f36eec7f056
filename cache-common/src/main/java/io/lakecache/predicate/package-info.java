/** The predicate cache: which rows of a file match a filter. */
@NullMarked
package io.lakecache.predicate;

import org.jspecify.annotations.NullMarked;
