package io.lakecache.trino.config;

import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;
import java.util.List;

/** The session properties that switch each layer. */
public final class SessionSwitches {
    private static final String BLOCK_CACHE = "block_cache_enabled";
    private static final String PREDICATE_CACHE = "predicate_cache_enabled";
    private static final String ROW_CACHE = "row_cache_enabled";

    private static final String RESULT_CACHE = "result_cache_enabled";

    private static final String KEY_INDEX = "key_index_enabled";

    private SessionSwitches() {}

    public static List<PropertyMetadata<?>> properties(LakecacheConfig config) {
        return List.of(
                PropertyMetadata.booleanProperty(
                        BLOCK_CACHE,
                        "Read data files through Lakecache's block cache",
                        config.isBlockCacheEnabled(),
                        false),
                PropertyMetadata.booleanProperty(
                        PREDICATE_CACHE,
                        "Learn and skip the rows that do not match a filter; off also turns off the row cache",
                        config.isPredicateCacheEnabled(),
                        false),
                PropertyMetadata.booleanProperty(
                        ROW_CACHE,
                        "Keep and serve the rows that match a selective filter",
                        config.isRowCacheEnabled(),
                        false),
                PropertyMetadata.booleanProperty(
                        RESULT_CACHE,
                        "Keep and serve, through Lakecache's endpoint, the results of queries on this catalog",
                        config.isResultCacheEnabled(),
                        false),
                PropertyMetadata.booleanProperty(
                        KEY_INDEX, "Look keys up in a table's key index", config.isKeyIndexEnabled(), false));
    }

    public static boolean isBlockCacheEnabled(ConnectorSession session) {
        return session.getProperty(BLOCK_CACHE, Boolean.class);
    }

    public static boolean isPredicateCacheEnabled(ConnectorSession session) {
        return session.getProperty(PREDICATE_CACHE, Boolean.class);
    }

    public static boolean isResultCacheEnabled(ConnectorSession session) {
        return session.getProperty(RESULT_CACHE, Boolean.class);
    }

    public static boolean isKeyIndexEnabled(ConnectorSession session) {
        return session.getProperty(KEY_INDEX, Boolean.class);
    }

    public static boolean isRowCacheEnabled(ConnectorSession session) {
        return session.getProperty(ROW_CACHE, Boolean.class);
    }
}
