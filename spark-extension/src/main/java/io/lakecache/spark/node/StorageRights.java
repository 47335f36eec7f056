package io.lakecache.spark.node;

import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * How an application reaches storage. Applications on one host share what they cache from the same endpoints, but
 * their credentials vary and rotate, so each proves that it can read a file before it gets a cached byte of it.
 *
 * @param identity the credentials, under which such proofs are remembered
 */
public record StorageRights(StorageScope scope, Fingerprint identity) implements Serializable {
    private static final Pattern STORAGE_KEY = Pattern.compile("^(fs|dfs|s3|client|gcs|adls)\\.|^(AWS|AZURE|GOOGLE)_");
    private static final Pattern ENDPOINT_KEY = Pattern.compile(
            "endpoint$|^AWS_ENDPOINT_URL|^fs\\.defaultFS$|^dfs\\.namenode\\.rpc-address|^fs\\.viewfs\\.mounttable|service\\.host$|root\\.url$");
    private static final Pattern CLIENT_KEY_SETTING = Pattern.compile(
            "encryption[.-]algorithm=(SSE[-_]C|CSE.*)$|^s3\\.sse\\.type=custom|^gcs\\.decryption-key=|^fs\\.gs\\.encryption\\.key=|client-provided-key",
            Pattern.CASE_INSENSITIVE);

    /** Takes Hadoop's settings, Iceberg's, or both. */
    public static StorageRights of(Iterable<Map.Entry<String, String>> settings) {
        Map<String, String> storage = new HashMap<>();
        Map<String, String> endpoints = new HashMap<>();
        boolean confidential = false;
        for (Iterable<Map.Entry<String, String>> source :
                List.of(settings, System.getenv().entrySet())) {
            for (Map.Entry<String, String> setting : source) {
                if (STORAGE_KEY.matcher(setting.getKey()).lookingAt()) {
                    storage.put(setting.getKey(), setting.getValue());
                    if (ENDPOINT_KEY.matcher(setting.getKey()).find()) {
                        endpoints.put(setting.getKey(), setting.getValue());
                    }
                    confidential |= CLIENT_KEY_SETTING
                            .matcher(setting.getKey() + "=" + setting.getValue().strip())
                            .find();
                }
            }
        }
        Fingerprint identity =
                Fingerprint.of("spark identity").add(storage).add(user()).build();
        // What a key has decrypted is for the holders of that key alone.
        Fingerprint scope = confidential
                ? identity
                : Fingerprint.of("spark storage").add(endpoints).build();
        return new StorageRights(new StorageScope(scope, confidential), identity);
    }

    private static String user() {
        try {
            return UserGroupInformation.getCurrentUser().getUserName();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
