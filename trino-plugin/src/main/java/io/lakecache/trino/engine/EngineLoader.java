package io.lakecache.trino.engine;

import static java.util.Objects.requireNonNull;

import io.trino.spi.connector.ConnectorContext;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Plugins cannot see engine classes. This loader shows them to the {@code impl} package alone. */
public final class EngineLoader extends ClassLoader {
    private static final String OUR_PREFIX = "io.lakecache.";
    private static final String IMPL_PREFIX = Engine.class.getPackageName() + ".impl.";

    private static @Nullable EngineLoader instance;

    private final ClassLoader plugin = requireNonNull(EngineLoader.class.getClassLoader());

    private EngineLoader(@Nullable ClassLoader engine) {
        super("lakecache-engine", engine);
    }

    /** Fails, and so stops the catalog's start, if this Trino is not built the way we expect. */
    public static synchronized Engine load(ConnectorContext context) {
        try {
            if (instance == null) {
                instance = new EngineLoader(context.getClass().getClassLoader());
            }
            return instance.loadClass(IMPL_PREFIX + "TrinoEngine")
                    .asSubclass(Engine.class)
                    .getConstructor(ConnectorContext.class)
                    .newInstance(context);
        } catch (ReflectiveOperationException | LinkageError e) {
            throw new IllegalStateException(
                    "Lakecache cannot reach the filter compiler of this build of Trino " + context.getSpiVersion(), e);
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(IMPL_PREFIX)) {
            return name.startsWith(OUR_PREFIX) ? plugin.loadClass(name) : super.loadClass(name, resolve);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : findClass(name);
        }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        try (InputStream in =
                name.startsWith(IMPL_PREFIX) ? plugin.getResourceAsStream(name.replace('.', '/') + ".class") : null) {
            if (in == null) {
                throw new ClassNotFoundException(name);
            }
            byte[] bytes = in.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
