/** Scans and files of Iceberg tables. Loaded only where Iceberg is. */
@NullMarked
package io.lakecache.spark.iceberg;

import org.jspecify.annotations.NullMarked;
