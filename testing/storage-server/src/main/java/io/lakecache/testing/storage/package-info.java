/** The process that holds the sandbox's data. */
@NullMarked
package io.lakecache.testing.storage;

import org.jspecify.annotations.NullMarked;
