/** A port on the coordinator that speaks Trino's client protocol, serves cached results, and passes the rest on. */
@NullMarked
package io.lakecache.trino.engine.impl.endpoint;

import org.jspecify.annotations.NullMarked;
