package io.lakecache.manifest;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.jspecify.annotations.Nullable;

/** Notes what a reader is built for. It is a proxy, so that a call which a later Iceberg adds leads to the stock reader. */
final class ReadRequest implements InvocationHandler {
    private static final String ENTRY_CLASS = "org.apache.iceberg.GenericManifestEntry";

    private final Function<InputFile, InternalData.ReadBuilder> stock;
    private final InputFile file;
    private final InternalData.ReadBuilder asAsked;
    private final Map<Integer, Class<? extends StructLike>> classes = new HashMap<>();
    private @Nullable Schema projection;
    private boolean reusesContainers;
    private boolean understood = true;

    private ReadRequest(Function<InputFile, InternalData.ReadBuilder> stock, InputFile file) {
        this.stock = stock;
        this.file = file;
        this.asAsked = stock.apply(file);
    }

    static InternalData.ReadBuilder builder(Function<InputFile, InternalData.ReadBuilder> stock, InputFile file) {
        // Opening an encrypted file does not prove that the caller has its key.
        return file.getClass().getPackageName().endsWith(".encryption")
                ? stock.apply(file)
                : (InternalData.ReadBuilder) Proxy.newProxyInstance(
                        InternalData.class.getClassLoader(),
                        new Class<?>[] {InternalData.ReadBuilder.class},
                        new ReadRequest(stock, file));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "project" -> projection = (Schema) arguments[0];
            case "setRootType" -> classes.put(Codec.ROOT, ((Class<?>) arguments[0]).asSubclass(StructLike.class));
            case "setCustomType" ->
                classes.put((Integer) arguments[0], ((Class<?>) arguments[1]).asSubclass(StructLike.class));
            case "reuseContainers" -> reusesContainers = true;
            case "build" -> {
                Optional<CloseableIterable<Object>> entries = entries();
                if (entries.isPresent()) {
                    return entries.get();
                }
            }
            default -> understood = false;
        }
        try {
            Object result = method.invoke(asAsked, arguments);
            return method.getReturnType() == InternalData.ReadBuilder.class ? proxy : result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private Optional<CloseableIterable<Object>> entries() {
        Class<?> root = classes.get(Codec.ROOT);
        return understood
                        && reusesContainers
                        && projection != null
                        && root != null
                        && root.getName().equals(ENTRY_CLASS)
                        && Codec.knows(projection.asStruct())
                ? Optional.of(new Entries(stock, file, projection, Map.copyOf(classes)))
                : Optional.empty();
    }
}
