/** Validated settings, onto which each engine maps its own configuration. */
@NullMarked
package io.lakecache.config;

import org.jspecify.annotations.NullMarked;
