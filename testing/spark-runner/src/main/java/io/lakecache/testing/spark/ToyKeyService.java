package io.lakecache.testing.spark;

import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.iceberg.encryption.KeyManagementClient;

/** Lets tests make encrypted Iceberg tables. It protects nothing: a wrapped key is the key itself. */
public final class ToyKeyService implements KeyManagementClient {
    private static final long serialVersionUID = 1;

    @Override
    public void initialize(Map<String, String> properties) {}

    @Override
    public ByteBuffer wrapKey(ByteBuffer key, String wrappingKeyId) {
        return key.duplicate();
    }

    @Override
    public ByteBuffer unwrapKey(ByteBuffer wrappedKey, String wrappingKeyId) {
        return wrappedKey.duplicate();
    }
}
