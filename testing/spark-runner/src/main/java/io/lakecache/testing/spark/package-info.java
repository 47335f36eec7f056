/** The sandbox's Spark application. */
@NullMarked
package io.lakecache.testing.spark;

import org.jspecify.annotations.NullMarked;
