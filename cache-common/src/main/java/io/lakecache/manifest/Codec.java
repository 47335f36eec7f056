package io.lakecache.manifest;

import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Turns one reader's rows into values that never change, and fills Iceberg's own classes from them as its Avro reader would. */
final class Codec {
    static final int ROOT = -1;

    private static final int OBJECT_BYTES = 16;
    private static final int REFERENCE_BYTES = 8;

    private final Map<Integer, Class<? extends StructLike>> classes;
    private final Struct root;
    private long frozenBytes;

    private interface Part {
        Object freeze(Object value);

        Object thaw(Object frozen);
    }

    Codec(Types.StructType type, Map<Integer, Class<? extends StructLike>> classes) {
        this.classes = classes;
        this.root = new Struct(ROOT, type);
    }

    static boolean knows(Type type) {
        if (type instanceof Types.StructType struct) {
            return struct.fields().stream().allMatch(field -> knows(field.type()));
        } else if (type instanceof Types.MapType map) {
            return map.keyType().typeId() == Type.TypeID.INTEGER
                    && map.isValueRequired()
                    && (map.valueType().typeId() == Type.TypeID.LONG
                            || map.valueType().typeId() == Type.TypeID.BINARY);
        } else if (type instanceof Types.ListType list) {
            return list.isElementRequired()
                    && (list.elementType().typeId() == Type.TypeID.INTEGER
                            || list.elementType().typeId() == Type.TypeID.LONG);
        }
        return type.isPrimitiveType();
    }

    Object freeze(Object row) {
        return root.freeze(row);
    }

    /** The result is valid until the next call. */
    Object thaw(Object frozen) {
        return root.thaw(frozen);
    }

    /** The heap that everything frozen so far takes. */
    long frozenBytes() {
        return frozenBytes;
    }

    private final class Struct implements Part {
        private final Part[] fields;
        private final StructLike container;

        Struct(int id, Types.StructType type) {
            fields = type.fields().stream().map(this::part).toArray(Part[]::new);
            Class<? extends StructLike> custom = classes.get(id);
            container = custom == null ? GenericRecord.create(type) : create(custom, type);
        }

        private Part part(Types.NestedField field) {
            return field.type() instanceof Types.StructType struct
                    ? new Struct(field.fieldId(), struct)
                    : field.type().isMapType() ? new Statistics() : new Plain();
        }

        @Override
        public Object freeze(Object value) {
            @Nullable Object[] frozen = new Object[fields.length];
            for (int position = 0; position < fields.length; position++) {
                Object field = ((StructLike) value).get(position, Object.class);
                frozen[position] = field == null ? null : fields[position].freeze(field);
            }
            frozenBytes += OBJECT_BYTES + (long) REFERENCE_BYTES * fields.length;
            return frozen;
        }

        @Override
        public Object thaw(Object frozen) {
            for (int position = 0; position < fields.length; position++) {
                Object field = ((Object[]) frozen)[position];
                container.set(position, field == null ? null : fields[position].thaw(field));
            }
            return container;
        }
    }

    private static StructLike create(Class<? extends StructLike> custom, Types.StructType type) {
        try {
            Constructor<? extends StructLike> constructor = custom.getDeclaredConstructor(Types.StructType.class);
            constructor.setAccessible(true);
            return constructor.newInstance(type);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Lakecache cannot read manifests with this version of Iceberg", e);
        }
    }

    private final class Plain implements Part {
        @Override
        public Object freeze(Object value) {
            frozenBytes += OBJECT_BYTES + REFERENCE_BYTES;
            if (value instanceof ByteBuffer buffer) {
                frozenBytes += buffer.remaining();
                return ColumnMap.bytes(buffer);
            } else if (value instanceof List<?> list) {
                frozenBytes += (OBJECT_BYTES + 2L * REFERENCE_BYTES) * list.size();
                return List.copyOf(list);
            } else if (value instanceof String text) {
                frozenBytes += OBJECT_BYTES + 2L * text.length();
            }
            return value;
        }

        @Override
        public Object thaw(Object frozen) {
            return frozen instanceof byte[] bytes ? ByteBuffer.wrap(bytes.clone()) : frozen;
        }
    }

    private final class Statistics implements Part {
        private @Nullable ColumnMap last;

        @Override
        public Object freeze(Object value) {
            ColumnMap frozen = new ColumnMap((Map<?, ?>) value, last);
            frozenBytes += frozen.heapBytes(last);
            last = frozen;
            return frozen;
        }

        @Override
        public Object thaw(Object frozen) {
            return frozen;
        }
    }
}
