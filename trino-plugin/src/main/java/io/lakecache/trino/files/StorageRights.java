package io.lakecache.trino.files;

import com.google.common.collect.Maps;
import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * With what rights a catalog reaches storage.
 *
 * @param perUser whether the credentials depend on who asks
 */
public record StorageRights(StorageScope scope, boolean perUser) {
    private static final Pattern STORAGE_PROPERTY = Pattern.compile(
            "(s3|gcs|azure|local|hive\\.(hdfs|config|s3|gcs|azure)|iceberg\\.rest-catalog)\\..*|fs\\.(?!cache|memory-cache).*");
    private static final Pattern PER_USER_PROPERTY = Pattern.compile(
            "(s3\\.security-mapping\\.enabled|iceberg\\.rest-catalog\\.vended-credentials-enabled|hive\\.hdfs\\.impersonation\\.enabled|(hive\\.)?gcs\\.use-access-token)=true"
                    + "|gcs\\.auth-type=access[_-]token|hive\\.s3\\.security-mapping\\.config-file=.*",
            Pattern.CASE_INSENSITIVE);

    public static StorageRights of(Map<String, String> catalogProperties) {
        Map<String, String> storage = Maps.filterKeys(catalogProperties, STORAGE_PROPERTY.asMatchPredicate()::test);
        boolean perUser = storage.entrySet().stream()
                .anyMatch(entry -> PER_USER_PROPERTY
                        .matcher(entry.getKey() + "=" + entry.getValue().strip())
                        .matches());
        return new StorageRights(
                new StorageScope(Fingerprint.of("trino storage").add(storage).build(), mayUseCustomerKeys(storage)),
                perUser);
    }

    private static boolean mayUseCustomerKeys(Map<String, String> storage) {
        // A mapping that is served over HTTP can hand out keys without our seeing it.
        if (storage.containsKey("s3.sse.customer-key") || storage.containsKey("s3.security-mapping.config-uri")) {
            return true;
        }
        String mapping = storage.get("s3.security-mapping.config-file");
        try {
            return mapping != null
                    && Files.readString(Path.of(mapping))
                            .toLowerCase(Locale.ROOT)
                            .contains("ssecustomerkey");
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read s3.security-mapping.config-file: " + mapping, e);
        }
    }
}
