/** Catalog and session properties. */
@NullMarked
package io.lakecache.trino.config;

import org.jspecify.annotations.NullMarked;
