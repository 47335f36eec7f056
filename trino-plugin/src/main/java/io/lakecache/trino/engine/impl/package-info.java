/** The only code that sees engine classes. {@code EngineLoader} loads it beside the engine, so it may use the engine's classes and ours, but no library of the plugin's directory. */
@NullMarked
package io.lakecache.trino.engine.impl;

import org.jspecify.annotations.NullMarked;
