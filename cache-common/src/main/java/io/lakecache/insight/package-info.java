/** What the filters that have run say about a table: what caching them saves, and which layout would suit them. */
@NullMarked
package io.lakecache.insight;

import org.jspecify.annotations.NullMarked;
