/** An independent writer of Delta tables, for the tests. */
@NullMarked
package io.lakecache.testing.standalone;

import org.jspecify.annotations.NullMarked;
