/** What a suite has measured. */
@NullMarked
package io.lakecache.testing.report;

import org.jspecify.annotations.NullMarked;
