/** Scans of Delta tables, and of Parquet, ORC, CSV and text files. */
@NullMarked
package io.lakecache.spark.files;

import org.jspecify.annotations.NullMarked;
