/** The tables under {@code lakecache.system}. */
@NullMarked
package io.lakecache.spark.system;

import org.jspecify.annotations.NullMarked;
