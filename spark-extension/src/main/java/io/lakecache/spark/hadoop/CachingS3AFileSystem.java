package io.lakecache.spark.hadoop;

import static java.util.Objects.requireNonNull;

import io.lakecache.NodeCache;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.spark.node.StorageRights;
import java.io.IOException;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.impl.OpenFileParameters;
import org.apache.hadoop.fs.s3a.S3AFileStatus;
import org.apache.hadoop.fs.s3a.S3AFileSystem;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/**
 * S3A with the block cache. It is a subclass because S3A's committers accept nothing else. Each open asks S3 for the
 * file's ETag, as stock S3A does, which proves both the version and the right to read it.
 */
public final class CachingS3AFileSystem extends S3AFileSystem {
    private @Nullable StorageScope scope;

    @Override
    public void initialize(URI name, Configuration conf) throws IOException {
        super.initialize(name, conf);
        scope = StorageRights.of(getConf()).scope();
    }

    @Override
    public FSDataInputStream open(Path path, int bufferSize) throws IOException {
        Optional<FSDataInputStream> cached = openCached(path);
        return cached.isPresent() ? cached.get() : super.open(path, bufferSize);
    }

    @Override
    public CompletableFuture<FSDataInputStream> openFileWithOptions(Path path, OpenFileParameters parameters)
            throws IOException {
        Optional<FSDataInputStream> cached;
        try {
            cached = parameters.getMandatoryKeys().isEmpty() ? openCached(path) : Optional.empty();
        } catch (IOException e) {
            return CompletableFuture.failedFuture(e);
        }
        return cached.isPresent()
                ? CompletableFuture.completedFuture(cached.get())
                : super.openFileWithOptions(path, parameters);
    }

    private Optional<FSDataInputStream> openCached(Path path) throws IOException {
        Optional<NodeCache> cache = SparkNode.cacheForBlocks();
        if (cache.isEmpty() || !(getFileStatus(path) instanceof S3AFileStatus status) || status.isDirectory()) {
            return Optional.empty();
        }
        return CachedFileStream.open(
                cache.get(),
                requireNonNull(scope),
                status,
                (position, buffer, offset, length) -> fetch(status, position, buffer, offset, length),
                () -> {});
    }

    /** One ranged GET, which fails if the object no longer has this ETag. */
    private void fetch(S3AFileStatus status, long position, byte[] buffer, int offset, int length) throws IOException {
        Configuration options = new Configuration(false);
        options.set("fs.option.openfile.read.policy", "random");
        options.set("fs.s3a.readahead.range", "0");
        OpenFileParameters parameters = new OpenFileParameters()
                .withStatus(status)
                .withOptions(options)
                .withMandatoryKeys(Set.of())
                .withOptionalKeys(Set.of());
        try (FSDataInputStream in = FutureIO.awaitFuture(super.openFileWithOptions(status.getPath(), parameters))) {
            in.seek(position);
            in.readFully(buffer, offset, length);
        }
    }
}
