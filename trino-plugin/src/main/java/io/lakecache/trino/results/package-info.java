/** What a catalog tells the endpoint: the versions of its tables. */
@NullMarked
package io.lakecache.trino.results;

import org.jspecify.annotations.NullMarked;
