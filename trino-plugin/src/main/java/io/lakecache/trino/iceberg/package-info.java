/** What is particular to Iceberg tables. */
@NullMarked
package io.lakecache.trino.iceberg;

import org.jspecify.annotations.NullMarked;
