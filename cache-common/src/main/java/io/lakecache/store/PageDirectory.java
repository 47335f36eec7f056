package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import alluxio.client.file.cache.PageId;
import alluxio.client.file.cache.store.LocalPageStore;
import alluxio.client.file.cache.store.PageStoreOptions;
import alluxio.exception.PageNotFoundException;
import alluxio.file.ByteBufferTargetBuffer;
import io.lakecache.key.Fingerprint;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One directory of Alluxio's page store, held within a limit of allocated bytes.
 *
 * <p>Several processes may share it. Files appear by rename, so readers take no lock. Each process keeps its own
 * eviction order, and adopts the files of others when it reads them or recounts.
 */
final class PageDirectory {
    // The page store makes a directory for each file id. A few fixed ids keep that overhead constant.
    private static final int SHARDS = 16;
    private static final int OWN_DIRECTORIES = SHARDS + 5;
    private static final double DIRECTORY_ENTRY_SHARE = 0.02;
    private static final PageId INCOMING = new PageId("incoming", 0);
    private static final Pattern PAGE_NAME = Pattern.compile("\\d{1,18}");

    private final Path root;
    private final LocalPageStore pages;
    private final long blockBytes;
    private final long capacityBytes;
    private final SegmentedLru order;

    PageDirectory(Path root, long limitBytes) throws IOException {
        PrivateDirectory.prepare(root);
        this.root = root.toRealPath();
        this.pages = new LocalPageStore(new PageStoreOptions()
                .setRootDir(this.root)
                .setPageSize(Frames.PAYLOAD_BYTES)
                .setFileBuckets(1)
                .setCacheSize(limitBytes));
        this.blockBytes = Math.max(4096, Files.getFileStore(root).getBlockSize());
        this.capacityBytes =
                Math.max(0, (long) (limitBytes * (1 - DIRECTORY_ENTRY_SHARE)) - OWN_DIRECTORIES * blockBytes);
        this.order = new SegmentedLru(capacityBytes);
    }

    /** Keys that share an id are told apart by their frames. */
    static long id(Fingerprint key) {
        return key.high() >>> 5;
    }

    /** The allocated bytes of the files that this process knows. */
    long usedBytes() {
        return order.totalBytes();
    }

    boolean contains(long id) {
        return order.contains(id) || storedLength(id) > 0;
    }

    /** Zero if there is no such file. */
    int storedLength(long id) {
        long length = path(id).toFile().length();
        if (length == 0 || length > Integer.MAX_VALUE / 2) {
            return 0;
        }
        order.addIfAbsent(id, allocated(length));
        return (int) length;
    }

    void recordUse(long id) {
        order.recordUse(id);
    }

    /** Returns false if the file is gone, and throws if it is too short. */
    boolean read(long id, int position, ByteBuffer buffer) throws IOException {
        int length = buffer.remaining();
        try {
            if (pages.get(pageId(id), position, length, new ByteBufferTargetBuffer(buffer), false) != length) {
                throw new EOFException("Short read of " + path(id));
            }
            return true;
        } catch (PageNotFoundException e) {
            order.remove(id);
            return false;
        }
    }

    /** Stores a file in place of any with the same id. Returns false if it can never fit. */
    boolean write(long id, ByteBuffer stored) throws IOException {
        int length = stored.remaining();
        int charge = allocated(length);
        if (charge > capacityBytes) {
            return false;
        }
        locked(ledger -> {
            long used = makeRoom(used(ledger) - deleteFile(id), charge);
            ledger.write(used + charge);
            Path incoming = pages.getPagePath(INCOMING, false);
            try {
                pages.put(INCOMING, stored, false);
                if (Files.size(incoming) != length) {
                    throw new IOException("Short write to " + incoming);
                }
                Files.createDirectories(shard(id));
                Files.move(incoming, path(id), StandardCopyOption.ATOMIC_MOVE);
                order.addIfAbsent(id, charge);
            } catch (IOException e) {
                ledger.write(used);
                Files.deleteIfExists(incoming);
                throw e;
            }
        });
        return true;
    }

    /** Takes in what earlier runs left, and evicts what no longer fits. */
    void restore() throws IOException {
        locked(ledger -> ledger.write(makeRoom(recount(), 0)));
    }

    private void locked(Ledger.Update update) throws IOException {
        if (!Files.exists(root)) {
            PrivateDirectory.prepare(root);
        }
        Ledger.update(root.resolve("ledger"), update);
    }

    private long used(Ledger ledger) throws IOException {
        OptionalLong recorded = ledger.read();
        return recorded.isPresent() ? recorded.getAsLong() : recount();
    }

    private long makeRoom(long usedBytes, long neededBytes) throws IOException {
        long used = usedBytes;
        while (used + neededBytes > capacityBytes) {
            // Most of the bytes are another process's, or were deleted behind our back.
            if (order.totalBytes() * 2 < used) {
                used = recount();
            } else {
                used -= deleteFile(
                        order.evict().orElseThrow(() -> new IOException("Nothing left to evict in " + root)));
            }
        }
        return used;
    }

    /** Returns the bytes freed. */
    private long deleteFile(long id) throws IOException {
        order.remove(id);
        long length = path(id).toFile().length();
        return Files.deleteIfExists(path(id)) ? allocated(length) : 0;
    }

    private long recount() throws IOException {
        record Found(long id, long length, long modified) {}
        Files.deleteIfExists(pages.getPagePath(INCOMING, false));
        List<Found> found = new ArrayList<>();
        for (int shard = 0; shard < SHARDS; shard++) {
            File[] files = shard(shard)
                    .toFile()
                    .listFiles((directory, name) -> PAGE_NAME.matcher(name).matches());
            for (File file : files == null ? new File[0] : files) {
                long id = Long.parseLong(file.getName());
                if (file.isFile() && file.toPath().equals(path(id))) {
                    found.add(new Found(id, file.length(), file.lastModified()));
                }
            }
        }
        order.retainAll(found.stream().map(Found::id).collect(Collectors.toSet()));
        found.sort(Comparator.comparingLong(Found::modified));
        found.forEach(file -> order.addIfAbsent(file.id(), allocated(file.length())));
        return order.totalBytes();
    }

    private int allocated(long length) {
        return (int) Math.min(Integer.MAX_VALUE, (length + blockBytes - 1) / blockBytes * blockBytes);
    }

    private Path shard(long id) {
        return requireNonNull(path(id).getParent());
    }

    private Path path(long id) {
        return pages.getPagePath(pageId(id), false);
    }

    private static PageId pageId(long id) {
        return new PageId(Long.toString(id % SHARDS), id);
    }
}
