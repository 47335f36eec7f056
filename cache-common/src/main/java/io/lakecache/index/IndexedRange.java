package io.lakecache.index;

import static java.util.Objects.requireNonNull;

import io.lakecache.block.Source;
import io.lakecache.config.KeyIndex;
import io.lakecache.key.FileVersion;
import io.lakecache.key.Fingerprint;
import io.lakecache.scan.ScanRange;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A range of a table that has an index.
 *
 * @param file the file's location
 * @param columns the engine's own ids of the key's columns
 * @param portable null unless both engines read the same keys from the file
 */
public record IndexedRange(
        KeyIndex index,
        ScanRange range,
        String file,
        List<Fingerprint> columns,
        @Nullable Portable portable) {
    private static final Pattern SCHEME = Pattern.compile("^[A-Za-z][A-Za-z0-9+.-]*:/*|^/+");

    /**
     * A Parquet file of an Iceberg table without a name mapping.
     *
     * @param columns from {@link #column}
     */
    public record Portable(List<String> columns, Source bytes) {
        /** Takes Iceberg's name of a type. A wider type keeps the values. Empty for one that the engines read differently. */
        public static Optional<String> column(int fieldId, String type, boolean hasDefault) {
            return hasDefault || type.equals("uuid")
                    ? Optional.empty()
                    : Optional.of(fieldId + " "
                            + type.replaceFirst("^int$", "long").replaceFirst("^decimal\\(\\d+", "decimal("));
        }
    }

    /** The same for every spelling of a location's scheme. Each segment's name begins with it. */
    public static String nameOf(String location) {
        return Fingerprint.of(SCHEME.matcher(location).replaceFirst("").replaceFirst("/+$", ""))
                .build()
                .hex();
    }

    boolean isPortable() {
        return portable != null && FileVersion.isWriteOnce(file);
    }

    /** How the names of all the segments of this file and key begin. */
    String family() {
        Fingerprint.Builder key =
                Fingerprint.of("segments").add(Segment.VERSION).add(range.file().length());
        if (isPortable()) {
            requireNonNull(portable).columns().forEach(key::add);
        } else {
            columns.forEach(key.add(range.file().id()).add(range.context())::add);
        }
        return nameOf(file) + "-" + key.build().hex() + "-";
    }

    /** Readers that split a file alike give the same rows for the same bounds. The columns' ids tell which reader it is. */
    String bounds() {
        Fingerprint.Builder reader = Fingerprint.of("bounds").add(range.start()).add(range.length());
        columns.forEach(reader::add);
        return reader.build().hex();
    }

    Fingerprint key(String name) {
        return Fingerprint.of("key index").add(name).buildBeside(range.file().id());
    }

    /** Nothing that was decrypted is written out. */
    KeyIndex.Persistence persistence() {
        return range.file().confidential() ? KeyIndex.Persistence.MEMORY : index.persistence();
    }
}
