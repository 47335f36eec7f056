/** Runs SQL on the sandbox's engines. */
@NullMarked
package io.lakecache.testing.sql;

import org.jspecify.annotations.NullMarked;
