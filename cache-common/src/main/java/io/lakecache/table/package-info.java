/** The columns and rows of our results and system tables, free of an engine's types. */
@NullMarked
package io.lakecache.table;

import org.jspecify.annotations.NullMarked;
