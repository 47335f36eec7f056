package io.lakecache.trino.engine.impl;

import com.google.inject.Injector;
import java.lang.reflect.Field;

/** Reads the engine's private fields. */
public final class Fields {
    private Fields() {}

    public static <T> T read(Object owner, String name, Class<T> type) {
        try {
            Field field = owner.getClass().getDeclaredField(name);
            field.setAccessible(true);
            return type.cast(field.get(owner));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Trino has no " + owner.getClass().getName() + "." + name, e);
        }
    }

    /** Plugins are not shown the server's injector, but a provider in its catalog of functions holds it. */
    static Injector server(Object functionCatalog) {
        return read(read(functionCatalog, "metadata", Object.class), "this$0", Injector.class);
    }
}
