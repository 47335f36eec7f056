/** This JVM's caches, and their settings. */
@NullMarked
package io.lakecache.spark.node;

import org.jspecify.annotations.NullMarked;
