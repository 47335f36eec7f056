/** The predicate and row caches around a stock connector's splits and readers. */
@NullMarked
package io.lakecache.trino.scan;

import org.jspecify.annotations.NullMarked;
