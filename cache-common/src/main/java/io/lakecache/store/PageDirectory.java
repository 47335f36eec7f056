package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import alluxio.client.file.cache.PageId;
import alluxio.client.file.cache.store.LocalPageStore;
import alluxio.client.file.cache.store.PageStoreOptions;
import alluxio.exception.PageNotFoundException;
import alluxio.file.ByteBufferTargetBuffer;
import com.google.common.primitives.Longs;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Usage;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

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
    private static final double MIN_KNOWN_SHARE = 0.9;
    private static final String DRAFTS = "incoming";
    private static final Duration DRAFT_LIFE = Duration.ofMinutes(1);

    private final Path root;
    private final LocalPageStore pages;
    private final long blockBytes;
    private final FileStore volume;
    private final EvictionOrder order;

    /** What the ledger said when this process last changed the directory. */
    private volatile long ledgerBytes;

    private volatile long budgetBytes;
    /** The budget, or less while the disk is short of space. */
    private volatile long capacityBytes;

    PageDirectory(Path root, EvictionPolicy<Long> policy) throws IOException {
        PrivateDirectory.prepare(root);
        this.root = root.toRealPath();
        this.pages = new LocalPageStore(new PageStoreOptions()
                .setRootDir(this.root)
                .setPageSize(Frames.PAYLOAD_BYTES)
                .setFileBuckets(1)
                .setCacheSize(Long.MAX_VALUE));
        this.volume = Files.getFileStore(root);
        this.blockBytes = Math.max(4096, volume.getBlockSize());
        this.order = new EvictionOrder(policy);
    }

    /** The next write or {@link #fit} evicts what is over it. */
    void limit(long limitBytes) {
        budgetBytes = Math.max(0, (long) (limitBytes * (1 - DIRECTORY_ENTRY_SHARE)) - OWN_DIRECTORIES * blockBytes);
        resize(budgetBytes);
    }

    /** Evicts what is over the budget, and what it takes to leave this much of the disk free. */
    void fit(long minFreeBytes) throws IOException {
        if (!Files.exists(root)) {
            return;
        }
        long spare = volume.getUsableSpace() - minFreeBytes;
        if (spare >= budgetBytes && sharedBytes() <= budgetBytes) {
            resize(budgetBytes);
            return;
        }
        locked(ledger -> {
            long used = used(ledger);
            resize(Math.max(0, Math.min(budgetBytes, used + volume.getUsableSpace() - minFreeBytes)));
            record(ledger, makeRoom(used, 0, null));
        });
    }

    /** An id begins with its key's folder. Keys that share an id are told apart by their frames. */
    static long id(Fingerprint key) {
        return key.high() >>> 1;
    }

    /** The allocated bytes of the files that this process knows. */
    long usedBytes() {
        return order.totalBytes();
    }

    void report(Usage.Entries usage) {
        order.forEach((id, bytes) -> usage.add(folder(id), bytes));
    }

    long sharedBytes() {
        return Math.max(ledgerBytes, usedBytes());
    }

    long capacityBytes() {
        return capacityBytes;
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

    void recordUse(long id, double nanosPerByte) {
        order.recordUse(id, nanosPerByte);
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

    Presence hold(long id, int storedLength, Hold wanted) throws IOException {
        int charge = allocated(storedLength);
        BasicFileAttributes file = attributes(id);
        boolean stored = file != null && file.size() == storedLength;
        Hold current = file != null && stored ? Hold.of(file.lastModifiedTime()) : null;
        Hold hold = wanted.orStronger(current);
        if (!hold.equals(current) && !order.mayHold(id, charge, hold)) {
            return Presence.NO_ROOM;
        }
        if (!stored) {
            return Presence.MISSING;
        }
        try {
            Files.setLastModifiedTime(path(id), hold.toFileTime());
        } catch (NoSuchFileException e) {
            return Presence.MISSING;
        }
        order.hold(id, charge, hold);
        return Presence.HELD;
    }

    /** Stores a file in place of any with the same id. Returns false if there is no room for it. */
    boolean write(long id, ByteBuffer stored, @Nullable Hold wanted) throws IOException {
        int length = stored.remaining();
        int charge = allocated(length);
        if (charge > capacityBytes) {
            return false;
        }
        // Written before the lock is taken, so that a warm-up's threads write side by side.
        PageId draft = new PageId(DRAFTS, ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
        Path file = pages.getPagePath(draft, false);
        AtomicBoolean written = new AtomicBoolean();
        try {
            ensureRoot();
            pages.put(draft, stored, false);
            if (Files.size(file) != length) {
                throw new IOException("Short write to " + file);
            }
            locked(ledger -> written.set(publish(ledger, id, file, charge, wanted)));
        } finally {
            if (!written.get()) {
                Files.deleteIfExists(file);
            }
        }
        return written.get();
    }

    private boolean publish(Ledger ledger, long id, Path draft, int charge, @Nullable Hold wanted) throws IOException {
        if (wanted != null && !order.mayHold(id, charge, wanted)) {
            return false;
        }
        Hold hold = wanted == null ? order.holdOf(id) : wanted.orStronger(order.holdOf(id));
        long used = makeRoom(used(ledger) - deleteFile(id), charge, hold);
        boolean fits = used + charge <= capacityBytes;
        record(ledger, fits ? used + charge : used);
        if (fits) {
            if (hold != null) {
                Files.setLastModifiedTime(draft, hold.toFileTime());
            }
            if (!shard(id).toFile().isDirectory()) {
                Files.createDirectories(shard(id));
            }
            Files.move(draft, path(id), StandardCopyOption.ATOMIC_MOVE);
            adopt(id, charge, hold);
        }
        return fits;
    }

    void clear(IntPredicate folders) throws IOException {
        locked(ledger -> {
            recount();
            for (long id : order.ids()) {
                if (folders.test(folder(id))) {
                    deleteFile(id);
                }
            }
            record(ledger, order.totalBytes());
        });
    }

    /** Takes in what earlier runs left, and evicts what no longer fits. */
    void restore() throws IOException {
        locked(ledger -> record(ledger, makeRoom(recount(), 0, null)));
    }

    private void resize(long bytes) {
        capacityBytes = bytes;
        order.resize(bytes);
    }

    private void record(Ledger ledger, long bytes) throws IOException {
        ledger.write(bytes);
        ledgerBytes = bytes;
    }

    private void ensureRoot() throws IOException {
        if (!Files.exists(root)) {
            PrivateDirectory.prepare(root);
        }
    }

    /** Removes what killed writers have left. */
    private void deleteOldDrafts() throws IOException {
        long now = System.currentTimeMillis();
        File[] drafts = requireNonNull(
                        pages.getPagePath(new PageId(DRAFTS, 0), false).getParent())
                .toFile()
                .listFiles();
        for (File draft : drafts == null ? new File[0] : drafts) {
            if (Math.abs(now - draft.lastModified()) > DRAFT_LIFE.toMillis()) {
                Files.deleteIfExists(draft.toPath());
            }
        }
    }

    private void locked(Ledger.Update update) throws IOException {
        ensureRoot();
        Ledger.update(root.resolve("ledger"), update);
    }

    private long used(Ledger ledger) throws IOException {
        OptionalLong recorded = ledger.read();
        return recorded.isPresent() ? recorded.getAsLong() : recount();
    }

    /** Returns the bytes still used, which leave too little room if the rest is held. */
    private long makeRoom(long usedBytes, long neededBytes, @Nullable Hold incoming) throws IOException {
        long used = usedBytes;
        while (used + neededBytes > capacityBytes) {
            Optional<Long> victim = order.victim(incoming);
            if (order.totalBytes() < used * (victim.isPresent() ? MIN_KNOWN_SHARE : 1)) {
                // The other bytes are another process's, or were deleted behind our back.
                used = recount();
            } else if (victim.isEmpty()) {
                break;
            } else if (!adoptHold(victim.get())) {
                used -= deleteFile(victim.get());
            }
        }
        return used;
    }

    /** Returns true if another process has put a hold on the file that is news to this one. */
    private boolean adoptHold(long id) throws IOException {
        BasicFileAttributes file = attributes(id);
        Hold hold = file == null ? null : Hold.of(file.lastModifiedTime());
        if (file == null || hold == null || hold.orStronger(order.holdOf(id)).equals(order.holdOf(id))) {
            return false;
        }
        order.hold(id, allocated(file.size()), hold);
        return true;
    }

    private void adopt(long id, int charge, @Nullable Hold hold) {
        if (hold == null) {
            order.addIfAbsent(id, charge);
        } else {
            order.hold(id, charge, hold);
        }
    }

    private @Nullable BasicFileAttributes attributes(long id) throws IOException {
        try {
            return Files.readAttributes(path(id), BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    /** Returns the bytes freed. */
    private long deleteFile(long id) throws IOException {
        order.remove(id);
        long length = path(id).toFile().length();
        return Files.deleteIfExists(path(id)) ? allocated(length) : 0;
    }

    private long recount() throws IOException {
        record Found(long id, long length, FileTime modified) {}
        deleteOldDrafts();
        List<Found> found = new ArrayList<>();
        for (int shard = 0; shard < SHARDS; shard++) {
            String[] names = shard(shard).toFile().list();
            for (String name : names == null ? new String[0] : names) {
                Long id = Longs.tryParse(name);
                BasicFileAttributes file =
                        id != null && id >= 0 && shard(shard).resolve(name).equals(path(id)) ? attributes(id) : null;
                if (id != null && file != null && file.isRegularFile()) {
                    found.add(new Found(id, file.size(), file.lastModifiedTime()));
                }
            }
        }
        Set<Long> present = found.stream().map(Found::id).collect(Collectors.toSet());
        order.ids().stream().filter(id -> !present.contains(id)).forEach(order::remove);
        found.sort(Comparator.comparing(Found::modified));
        found.forEach(file -> adopt(file.id(), allocated(file.length()), Hold.of(file.modified())));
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

    private static int folder(long id) {
        return new Fingerprint(id << 1, 0).folder();
    }

    private static PageId pageId(long id) {
        return new PageId(Long.toString(id % SHARDS), id);
    }
}
