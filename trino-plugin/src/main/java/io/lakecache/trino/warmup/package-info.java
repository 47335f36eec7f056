/** Trino's native forms of Lakecache's statements, and the queries by which the coordinator carries them out. */
@NullMarked
package io.lakecache.trino.warmup;

import org.jspecify.annotations.NullMarked;
