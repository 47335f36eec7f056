package io.lakecache.trino.engine;

import java.util.Map;
import java.util.Optional;

/**
 * What Trino knows of a session and does not tell a connector.
 *
 * @param properties the session's own values for one catalog
 */
public record Caller(Optional<String> catalog, Optional<String> schema, Map<String, String> properties) {}
