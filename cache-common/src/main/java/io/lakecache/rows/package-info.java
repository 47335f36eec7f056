/** The row cache: the values of the rows that matched, column by column. */
@NullMarked
package io.lakecache.rows;

import org.jspecify.annotations.NullMarked;
