/** Recognises the stock scans. */
@NullMarked
package io.lakecache.spark.scans;

import org.jspecify.annotations.NullMarked;
