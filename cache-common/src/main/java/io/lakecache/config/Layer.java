package io.lakecache.config;

/** A cache that can be cleared by itself. */
public enum Layer {
    BLOCK,
    PREDICATE,
    ROW,
    RESULT,
    INDEX
}
