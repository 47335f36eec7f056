/** Trino's Hive connector. */
@NullMarked
package io.lakecache.trino.hive;

import org.jspecify.annotations.NullMarked;
