/** Structural keys of Spark's expressions, plans and settings. */
@NullMarked
package io.lakecache.spark.keys;

import org.jspecify.annotations.NullMarked;
