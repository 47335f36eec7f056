/** The planning side of warm-ups: statements, scheduled tasks, preloading, adaptive warm-up and rules. */
@NullMarked
package io.lakecache.warmup;

import org.jspecify.annotations.NullMarked;
