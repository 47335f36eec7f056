package io.lakecache.spark.node;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakecache.state.StateFiles;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStreamBuilder;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.apache.hadoop.util.functional.FunctionalIO;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.SparkHadoopUtil;

/** State in one of Hadoop's file systems. */
public record HadoopStateFiles(Path root, CallableRaisingIOE<FileSystem> opener) implements StateFiles {
    private static final String IF_ABSENT = "fs.option.create.conditional.overwrite";

    private static final LoadingCache<SparkConf, Map<Path, FileSystem>> OWN =
            Caffeine.newBuilder().weakKeys().build(application -> new ConcurrentHashMap<>());

    /**
     * Executors are not sent the driver's Hadoop settings, so they use the application's. The file system stays out of
     * Hadoop's cache, from which queries would get it in place of one with their settings and the block cache.
     */
    public static StateFiles of(String location, SparkConf application) {
        Path root = new Path(location);
        return new HadoopStateFiles(
                root,
                () -> FunctionalIO.extractIOExceptions(() -> requireNonNull(OWN.get(application))
                        .computeIfAbsent(
                                new Path(root, "/"),
                                FunctionalIO.toUncheckedFunction(bucket -> FileSystem.newInstance(
                                        bucket.toUri(), SparkHadoopUtil.get().newConfiguration(application))))));
    }

    @Override
    public List<String> list(String directory) throws IOException {
        try {
            return Stream.of(fileSystem().listStatus(new Path(root, directory)))
                    .map(file -> file.getPath().getName())
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    @Override
    public byte[] read(String path) throws IOException {
        try (InputStream in = fileSystem().open(new Path(root, path))) {
            return in.readAllBytes();
        }
    }

    /** S3 has a conditional write. Elsewhere a rename is atomic, and does not replace a file. */
    @Override
    public boolean create(String path, byte[] content) throws IOException {
        FileSystem files = fileSystem();
        Path target = new Path(root, path);
        if (files.hasPathCapability(target, IF_ABSENT)) {
            FSDataOutputStreamBuilder<?, ?> conditional = files.createFile(target);
            conditional.overwrite(true).must(IF_ABSENT, true);
            try (OutputStream out = conditional.build()) {
                out.write(content);
            } catch (IOException e) {
                if (!files.exists(target)) {
                    throw e;
                }
                // The request may have been repeated after it had succeeded.
                return Arrays.equals(read(path), content);
            }
            return true;
        }
        Path draft = new Path(target.getParent(), "draft-" + UUID.randomUUID());
        try {
            try (OutputStream out = files.create(draft, false)) {
                out.write(content);
            }
            if (files.exists(target)) {
                return false;
            }
            if (!files.rename(draft, target) && !files.exists(target)) {
                throw new IOException("Cannot rename a file to " + target);
            }
            return !files.exists(draft);
        } finally {
            files.delete(draft, false);
        }
    }

    @Override
    public void delete(String path) throws IOException {
        fileSystem().delete(new Path(root, path), false);
    }

    private FileSystem fileSystem() throws IOException {
        return opener.apply();
    }
}
