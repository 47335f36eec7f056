/** The block cache under Trino's file systems. */
@NullMarked
package io.lakecache.trino.files;

import org.jspecify.annotations.NullMarked;
