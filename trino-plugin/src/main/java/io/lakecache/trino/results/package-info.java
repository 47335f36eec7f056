/** What a catalog tells the endpoint: the versions of its tables, and the native forms of our statements. */
@NullMarked
package io.lakecache.trino.results;

import org.jspecify.annotations.NullMarked;
