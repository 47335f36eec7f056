package io.lakecache.spark.iceberg;

import static java.util.Objects.requireNonNull;

import io.lakecache.key.FileVersion;
import io.lakecache.spark.node.StorageRights;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.hadoop.HadoopConfigurable;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsRecoveryOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;
import org.apache.iceberg.util.SerializableSupplier;
import org.jspecify.annotations.Nullable;

/** One of Iceberg's own FileIOs, with its write-once files read through the block cache. */
public final class CachingFileIO
        implements DelegateFileIO, HadoopConfigurable, SupportsStorageCredentials, SupportsRecoveryOperations {
    static final String STOCK_IMPLEMENTATION = "lakecache.io-impl";

    private static final long serialVersionUID = 1;

    private @Nullable DelegateFileIO stock;
    private transient @Nullable StorageRights rights;

    // Iceberg sets these two before it initialises a FileIO.
    private transient @Nullable Configuration conf;
    private transient @Nullable List<StorageCredential> credentials;

    @Override
    public void initialize(Map<String, String> properties) {
        String implementation = requireNonNull(properties.get(STOCK_IMPLEMENTATION), STOCK_IMPLEMENTATION);
        stock = (DelegateFileIO)
                CatalogUtil.loadFileIO(implementation, properties, conf, credentials == null ? List.of() : credentials);
    }

    /** A FileIO's settings, with the credentials that its catalog has handed out. */
    static Map<String, String> settings(FileIO io) {
        Map<String, String> settings = new HashMap<>(io.properties());
        if (io instanceof SupportsStorageCredentials vended) {
            vended.credentials()
                    .forEach(credential -> credential
                            .config()
                            .forEach((key, value) -> settings.merge(
                                    key,
                                    value,
                                    (first, second) -> first.equals(second) ? first : first + " " + second)));
        }
        return settings;
    }

    @Override
    public InputFile newInputFile(String location) {
        return cached(stock().newInputFile(location));
    }

    @Override
    public InputFile newInputFile(String location, long length) {
        return cached(stock().newInputFile(location, length));
    }

    private InputFile cached(InputFile file) {
        // A FileIO tells neither times nor ETags, so a file that can be replaced has no version.
        if (file instanceof HadoopInputFile || !FileVersion.isWriteOnce(file.location())) {
            return file;
        }
        if (rights == null) {
            rights = StorageRights.of(settings(stock()).entrySet());
        }
        return new CachedInputFile(file, rights);
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return stock().newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        stock().deleteFile(location);
    }

    @Override
    public void deleteFiles(Iterable<String> locations) {
        stock().deleteFiles(locations);
    }

    @Override
    public Iterable<FileInfo> listPrefix(String prefix) {
        return stock().listPrefix(prefix);
    }

    @Override
    public void deletePrefix(String prefix) {
        stock().deletePrefix(prefix);
    }

    @Override
    public boolean recoverFile(String location) {
        return stock() instanceof SupportsRecoveryOperations recovery && recovery.recoverFile(location);
    }

    @Override
    public Map<String, String> properties() {
        return stock().properties();
    }

    @Override
    public void setCredentials(List<StorageCredential> vended) {
        credentials = vended;
        rights = null;
        if (stock instanceof SupportsStorageCredentials target) {
            target.setCredentials(vended);
        }
    }

    @Override
    public List<StorageCredential> credentials() {
        return stock instanceof SupportsStorageCredentials vended ? vended.credentials() : List.of();
    }

    @Override
    public void setConf(Configuration configuration) {
        conf = configuration;
        if (stock instanceof HadoopConfigurable target) {
            target.setConf(configuration);
        }
    }

    @Override
    public @Nullable Configuration getConf() {
        return stock instanceof HadoopConfigurable source ? source.getConf() : conf;
    }

    @Override
    public void serializeConfWith(Function<Configuration, SerializableSupplier<Configuration>> serializer) {
        if (stock instanceof HadoopConfigurable target) {
            target.serializeConfWith(serializer);
        }
    }

    @Override
    public void close() {
        if (stock != null) {
            stock.close();
        }
    }

    private DelegateFileIO stock() {
        return requireNonNull(stock, "The FileIO is not initialised");
    }
}
