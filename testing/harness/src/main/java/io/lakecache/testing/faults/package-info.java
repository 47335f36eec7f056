/** The suite {@code faults}: clients and a writer at work while things break, with every answer compared. */
@NullMarked
package io.lakecache.testing.faults;

import org.jspecify.annotations.NullMarked;
