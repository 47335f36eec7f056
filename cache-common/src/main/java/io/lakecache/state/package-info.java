/** What must outlast the caches and the process: versioned documents at the state location. */
@NullMarked
package io.lakecache.state;

import org.jspecify.annotations.NullMarked;
