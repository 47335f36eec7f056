/** Seeded random tables, queries and histories. */
@NullMarked
package io.lakecache.testing.differential;

import org.jspecify.annotations.NullMarked;
