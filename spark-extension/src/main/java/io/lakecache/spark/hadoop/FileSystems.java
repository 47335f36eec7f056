package io.lakecache.spark.hadoop;

import io.lakecache.fetch.Extent;
import io.lakecache.key.FileVersion;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Settings;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.EtagSource;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Puts the block cache under Hadoop's file systems, and names the versions of their files. */
public final class FileSystems {
    private static final String S3A = "org.apache.hadoop.fs.s3a.S3AFileSystem";

    private FileSystems() {}

    /**
     * Tasks get this configuration with their scans. The application's own settings are left alone, since executors
     * read those before they have our jar.
     */
    public static void install(Configuration conf, List<String> otherSchemes) {
        for (String scheme : List.of("s3a", "s3")) {
            if (Libraries.HAS_S3A && S3A.equals(conf.getTrimmed(implementationKey(scheme)))) {
                conf.set(implementationKey(scheme), FileSystems.class.getPackageName() + ".CachingS3AFileSystem");
            }
        }
        for (String scheme : otherSchemes) {
            if (!conf.get(implementationKey(scheme), "").startsWith(FileSystems.class.getPackageName())) {
                conf.set(stockKey(scheme), stockClass(scheme, conf));
                conf.set(implementationKey(scheme), CachingFileSystem.class.getName());
            }
        }
    }

    /** Empty while a file without an ETag is too new to tell from a rewrite. */
    public static Optional<FileVersion> version(StorageScope scope, FileStatus status) {
        String location = status.getPath().toString();
        if (status instanceof EtagSource source
                && source.getEtag() != null
                && !source.getEtag().isEmpty()) {
            return Optional.of(FileVersion.tagged(
                    scope, location, status.getLen(), source.getEtag() + " " + status.getModificationTime()));
        }
        return FileVersion.timed(
                        scope,
                        location,
                        status.getLen(),
                        Instant.ofEpochMilli(status.getModificationTime()),
                        Instant.now())
                .map(version -> status.isEncrypted() && isHdfs(status.getPath()) ? version.asConfidential() : version);
    }

    public static Extent.Opened openForWarmup(FileSystem files, Path path) throws IOException {
        FSDataInputStream in = files.open(path);
        return new Extent.Opened(in.getWrappedStream() instanceof CachedFileStream cached ? cached.file() : null, in);
    }

    /** Whether a table lies in one of HDFS's encryption zones, whose client hands us decrypted bytes. */
    public static boolean isInEncryptionZone(Path table, Configuration conf) throws IOException {
        return isHdfs(table) && table.getFileSystem(conf).getFileStatus(table).isEncrypted();
    }

    static String stockKey(String scheme) {
        return "lakecache." + implementationKey(scheme);
    }

    private static boolean isHdfs(Path path) {
        String scheme = path.toUri().getScheme();
        return scheme != null && (scheme.endsWith("hdfs") || scheme.equals("viewfs"));
    }

    private static String stockClass(String scheme, Configuration conf) {
        if (scheme.equals("file")) {
            throw new IllegalArgumentException(
                    "Invalid %s: '%s' is local already".formatted(Settings.name("block-cache.schemes"), scheme));
        }
        try {
            return FileSystem.getFileSystemClass(scheme, conf).getName();
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Invalid %s: Hadoop has no file system for '%s'"
                            .formatted(Settings.name("block-cache.schemes"), scheme),
                    e);
        }
    }

    private static String implementationKey(String scheme) {
        return "fs." + scheme + ".impl";
    }
}
