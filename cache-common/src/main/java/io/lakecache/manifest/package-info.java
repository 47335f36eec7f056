/** Iceberg's manifests, kept parsed. Only an engine that has Iceberg loads these classes. */
@NullMarked
package io.lakecache.manifest;

import org.jspecify.annotations.NullMarked;
