package io.lakecache.trino.files;

import io.lakecache.NodeCache;
import io.lakecache.block.BlockCache;
import io.lakecache.block.CachedFile;
import io.lakecache.block.CachedStream;
import io.lakecache.block.Source;
import io.lakecache.fetch.Extent;
import io.lakecache.key.FileVersion;
import io.lakecache.metrics.Counters;
import io.lakecache.store.WriteAllowance;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.TrinoInputStream;
import io.trino.filesystem.cache.TrinoFileSystemCache;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Supplier;

/** Puts a catalog's files through the node's block cache. Trino's cache keys leave out the bucket, so they are ignored. */
public final class CatalogFiles implements TrinoFileSystemCache {
    private final NodeCache cache;
    private final StorageRights rights;
    private final boolean enabledByDefault;
    private final boolean immutableFiles;

    public CatalogFiles(NodeCache cache, StorageRights rights, boolean enabledByDefault, boolean immutableFiles) {
        this.immutableFiles = immutableFiles;
        this.cache = cache;
        this.rights = rights;
        this.enabledByDefault = enabledByDefault;
    }

    /** Empty if the file has no safe version. Throws if the current user's storage credentials cannot read it. */
    public Optional<FileVersion> version(TrinoInputFile file) throws IOException {
        String location = file.location().toString();
        Optional<FileVersion> version = isWriteOnce(location)
                ? Optional.of(cache.blocks().writeOnceVersion(rights.scope(), location, file::length))
                : timedVersion(file);
        if (rights.perUser() && version.isPresent()) {
            cache.accessChecks()
                    .check(ReadContext.current().map(ReadContext::identityId).orElse(null), version.get(), () -> {
                        try (TrinoInput input = file.newInput()) {
                            input.readTail(1);
                        }
                    });
        }
        return version;
    }

    /** Empty while the file is so new that a rewrite could get the same time. */
    public Optional<FileVersion> timedVersion(TrinoInputFile file) throws IOException {
        return FileVersion.timed(
                rights.scope(), file.location().toString(), file.length(), modified(file), Instant.now());
    }

    public static boolean isUnchanged(TrinoInputFile listed, TrinoInputFile current) throws IOException {
        return modified(listed).equals(modified(current)) && listed.length() == current.length();
    }

    /** A listing may give milliseconds where a request for the one file gives seconds. */
    private static Instant modified(TrinoInputFile file) throws IOException {
        return file.lastModified().truncatedTo(ChronoUnit.SECONDS);
    }

    private boolean isWriteOnce(String location) {
        return immutableFiles && FileVersion.isWriteOnce(location);
    }

    /** For a warm-up, whose parallel requests each get an input of their own. */
    public Extent.Opener opener(Supplier<TrinoInputFile> files, ReadContext context) {
        return () -> {
            TrinoInputFile file = files.get();
            Source source = (position, buffer, offset, length) -> {
                try (TrinoInput input = context.bypass(() -> files.get().newInput())) {
                    input.readFully(position, buffer, offset, length);
                }
            };
            return Extent.Opened.of(context.bypass(() -> version(file))
                    .map(version -> cache.blocks()
                            .open(
                                    file.location().toString(),
                                    version,
                                    source,
                                    context.counters(),
                                    context.allowance())));
        };
    }

    @Override
    public TrinoInput cacheInput(TrinoInputFile delegate, String key) throws IOException {
        LazySource source = new LazySource(delegate);
        Optional<CachedFile> file = open(delegate, source);
        return file.isPresent() ? new CachedInput(file.get(), source) : delegate.newInput();
    }

    @Override
    public TrinoInputStream cacheStream(TrinoInputFile delegate, String key) throws IOException {
        LazySource source = new LazySource(delegate);
        Optional<CachedFile> file = open(delegate, source);
        return file.isPresent() ? new CachedInputStream(new CachedStream(file.get()), source) : delegate.newStream();
    }

    @Override
    public long cacheLength(TrinoInputFile delegate, String key) throws IOException {
        String location = delegate.location().toString();
        return isWriteOnce(location) && !rights.perUser()
                ? cache.blocks()
                        .writeOnceVersion(rights.scope(), location, delegate::length)
                        .length()
                : delegate.length();
    }

    // Pages are keyed by version, so those of a deleted or replaced file are never asked for again and age out.
    @Override
    public void expire(Location location) {}

    @Override
    public void expire(Collection<Location> locations) {}

    private Optional<CachedFile> open(TrinoInputFile file, LazySource source) throws FileNotFoundException {
        String location = file.location().toString();
        Optional<ReadContext> context = ReadContext.current();
        // Binding a file cache turns off Trino's in-memory cache of metadata files, so those are always cached.
        if (!context.map(ReadContext::useBlockCache).orElse(enabledByDefault || BlockCache.isMetadata(location))) {
            return Optional.empty();
        }
        Counters counters = context.map(ReadContext::counters).orElse(cache.counters());
        try {
            return version(file)
                    .map(version -> cache.blocks()
                            .open(
                                    location,
                                    version,
                                    source,
                                    counters,
                                    context.map(ReadContext::allowance).orElse(WriteAllowance.UNLIMITED)));
        } catch (FileNotFoundException e) {
            // Every Delta Lake query looks for a next commit. Asking the store twice would double the cost of that.
            if (location.contains("/_delta_log/")) {
                throw e;
            }
            return Optional.empty();
        } catch (IOException _) {
            // The file is missing or forbidden. An uncached read reports that when and as the stock connector would.
            return Optional.empty();
        }
    }
}
