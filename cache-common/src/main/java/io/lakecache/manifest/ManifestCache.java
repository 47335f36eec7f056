package io.lakecache.manifest;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.io.InputFile;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the place of Iceberg's reader of Avro metadata. Files that no block cache serves are passed on to that reader. */
public final class ManifestCache {
    private static final Logger LOG = LoggerFactory.getLogger(ManifestCache.class);
    private static boolean installed;

    private ManifestCache() {}

    /** Harmless when repeated. */
    public static synchronized void install() {
        if (installed) {
            return;
        }
        installed = true;
        try {
            Map<FileFormat, Function<InputFile, InternalData.ReadBuilder>> readers = readers();
            Function<InputFile, InternalData.ReadBuilder> stock = requireNonNull(readers.get(FileFormat.AVRO));
            readers.put(FileFormat.AVRO, file -> ReadRequest.builder(stock, file));
        } catch (ReflectiveOperationException | LinkageError e) {
            LOG.warn("With this version of Iceberg, manifests are cached as bytes only", e);
        }
    }

    /** Iceberg has no public way to register a reader. */
    @SuppressWarnings("unchecked")
    private static Map<FileFormat, Function<InputFile, InternalData.ReadBuilder>> readers()
            throws ReflectiveOperationException {
        Field field = InternalData.class.getDeclaredField("READ_BUILDERS");
        field.setAccessible(true);
        return (Map<FileFormat, Function<InputFile, InternalData.ReadBuilder>>) field.get(null);
    }
}
