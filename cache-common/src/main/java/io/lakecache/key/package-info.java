/** What identifies a file, a filter or a column. */
@NullMarked
package io.lakecache.key;

import org.jspecify.annotations.NullMarked;
