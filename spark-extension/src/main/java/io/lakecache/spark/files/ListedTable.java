package io.lakecache.spark.files;

import io.lakecache.key.FileVersion;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.store.Threads;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/**
 * A table whose files are whatever its directories hold. Spark keeps listings for as long as a session lasts, while
 * files can be replaced or removed at any time, so versions come from a listing made for this query.
 */
record ListedTable(Offsets offsets) implements FileTable {
    private static final int PARALLEL_LISTINGS = 32;

    @Override
    public Map<Path, FileVersion> versions(Collection<PartitionedFile> files, StorageScope scope, Configuration conf)
            throws IOException {
        Map<Path, Long> lengths = new HashMap<>();
        files.forEach(file -> lengths.put(file.toPath(), file.fileSize()));
        return versions(lengths, scope, conf);
    }

    /** Takes the length with which Spark has listed each file. */
    static Map<Path, FileVersion> versions(Map<Path, Long> lengths, StorageScope scope, Configuration conf)
            throws IOException {
        Map<Path, List<Path>> byDirectory = lengths.keySet().stream().collect(Collectors.groupingBy(Path::getParent));
        Map<Path, FileVersion> versions = new HashMap<>();
        for (FileStatus status : list(byDirectory, conf)) {
            // Where Spark's listing is out of date, the stock reader does with the file what it will.
            if (Objects.equals(lengths.get(status.getPath()), status.getLen())) {
                FileSystems.version(scope, status).ifPresent(version -> versions.put(status.getPath(), version));
            }
        }
        return versions;
    }

    private static List<FileStatus> list(Map<Path, List<Path>> byDirectory, Configuration conf) throws IOException {
        List<Callable<FileStatus[]>> listings = new ArrayList<>();
        for (Map.Entry<Path, List<Path>> directory : byDirectory.entrySet()) {
            FileSystem fileSystem = directory.getKey().getFileSystem(conf);
            // A single file may have any number of neighbours.
            listings.add(() -> fileSystem.listStatus(
                    directory.getValue().size() == 1 ? directory.getValue().get(0) : directory.getKey()));
        }
        ExecutorService threads = Executors.newFixedThreadPool(PARALLEL_LISTINGS, Threads.daemons("lakecache-lister"));
        try {
            List<FileStatus> statuses = new ArrayList<>();
            for (Future<FileStatus[]> listing : threads.invokeAll(listings)) {
                Collections.addAll(statuses, listing.get());
            }
            return statuses;
        } catch (ExecutionException e) {
            throw new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted while listing files");
        } finally {
            threads.shutdownNow();
        }
    }
}
