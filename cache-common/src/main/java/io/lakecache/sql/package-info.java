/** Lakecache's own statements, their parser and the shape of their results. */
@NullMarked
package io.lakecache.sql;

import org.jspecify.annotations.NullMarked;
