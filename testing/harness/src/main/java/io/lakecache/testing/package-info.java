/** The command line behind {@code testing/sandbox}, {@code testing/bench} and {@code demo}. */
@NullMarked
package io.lakecache.testing;

import org.jspecify.annotations.NullMarked;
