package io.lakecache.spark.hadoop;

import static java.util.Objects.requireNonNull;

import io.lakecache.NodeCache;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.node.StorageRights;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.FutureDataInputStreamBuilder;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.impl.AbstractFSBuilderImpl;
import org.apache.hadoop.fs.impl.FutureDataInputStreamBuilderImpl;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.LambdaUtils;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;

/** Any Hadoop file system with the block cache. */
public final class CachingFileSystem extends FilterFileSystem {
    private @Nullable StorageScope scope;

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
        fs = ReflectionUtils.newInstance(
                conf.getClass(FileSystems.stockKey(name.getScheme()), null, FileSystem.class), conf);
        fs.initialize(name, conf);
        super.initialize(name, conf);
        scope = StorageRights.of(conf).scope();
    }

    @Override
    public String getScheme() {
        return fs.getUri().getScheme();
    }

    @Override
    public String getCanonicalServiceName() {
        // The stock file system is our child, and collects its own delegation tokens.
        return fs.getCanonicalServiceName();
    }

    @Override
    public Token<?> getDelegationToken(String renewer) throws IOException {
        return fs.getDelegationToken(renewer);
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        Optional<NodeCache> cache = SparkNode.cacheForBlocks();
        if (cache.isEmpty()) {
            return fs.open(path, bufferSize);
        }
        // Opening the stock stream proves the right to read. Like the status, it costs no data.
        FSDataInputStream stock = fs.open(path, bufferSize);
        try {
            return CachedFileStream.open(
                            cache.get(), requireNonNull(scope), fs.getFileStatus(path), stock::readFully, stock)
                    .orElse(stock);
        } catch (IOException | RuntimeException e) {
            stock.close();
            throw e;
        }
    }

    @Override
    public FutureDataInputStreamBuilder openFile(Path path) {
        return new FutureDataInputStreamBuilderImpl(this, path) {
            @Override
            public CompletableFuture<FSDataInputStream> build() {
                AbstractFSBuilderImpl.rejectUnknownMandatoryKeys(
                        getMandatoryKeys(), Options.OpenFileOptions.FS_OPTION_OPENFILE_STANDARD_OPTIONS, "for " + path);
                return LambdaUtils.eval(new CompletableFuture<>(), () -> open(path, getBufferSize()));
            }
        };
    }
}
