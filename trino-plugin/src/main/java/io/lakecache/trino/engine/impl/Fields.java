package io.lakecache.trino.engine.impl;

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
}
