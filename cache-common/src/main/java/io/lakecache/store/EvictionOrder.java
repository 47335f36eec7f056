package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which stored entry goes next. Held entries outlast all others, and may take nine tenths of the space. */
final class EvictionOrder {
    private static final double HELD_SHARE = 0.9;

    private final EvictionPolicy<Long> ordinary;
    private long maxHeldBytes;
    private final Map<Long, Held> held = new HashMap<>();
    private final NavigableMap<Hold, Group> groups = new TreeMap<>();
    private long heldBytes;
    private long nextRank;

    private record Held(Hold hold, int bytes, long rank) {}

    /** The entries under one hold. A warm-up starts with what matters most, so the last to be held go first. */
    private static final class Group {
        final NavigableMap<Long, Long> idsByRank = new TreeMap<>();
        long bytes;
    }

    EvictionOrder(EvictionPolicy<Long> ordinary) {
        this.ordinary = ordinary;
    }

    synchronized void resize(long capacityBytes) {
        ordinary.resize(capacityBytes);
        maxHeldBytes = (long) (capacityBytes * HELD_SHARE);
    }

    synchronized long totalBytes() {
        return ordinary.totalBytes() + heldBytes;
    }

    synchronized boolean contains(long id) {
        return ordinary.contains(id) || held.containsKey(id);
    }

    synchronized List<Long> ids() {
        return Stream.concat(ordinary.keys(), held.keySet().stream()).toList();
    }

    synchronized void forEach(ObjIntConsumer<Long> action) {
        ordinary.forEach(action);
        held.forEach((id, entry) -> action.accept(id, entry.bytes()));
    }

    synchronized void addIfAbsent(long id, int bytes) {
        if (!held.containsKey(id)) {
            ordinary.addIfAbsent(id, bytes);
        }
    }

    synchronized void recordUse(long id, double nanosPerByte) {
        ordinary.recordUse(id, nanosPerByte);
    }

    synchronized void remove(long id) {
        ordinary.remove(id);
        Held entry = held.remove(id);
        if (entry != null) {
            Group group = requireNonNull(groups.get(entry.hold()));
            group.idsByRank.remove(entry.rank());
            group.bytes -= entry.bytes();
            heldBytes -= entry.bytes();
            if (group.idsByRank.isEmpty()) {
                groups.remove(entry.hold());
            }
        }
    }

    synchronized @Nullable Hold holdOf(long id) {
        Held entry = held.get(id);
        return entry == null ? null : entry.hold();
    }

    /** Whether the entry fits beside those that the hold cannot displace. */
    synchronized boolean mayHold(long id, int bytes, Hold hold) {
        releaseExpired();
        Held entry = held.get(id);
        long taken = entry != null && !hold.displaces(entry.hold()) ? 0 : bytes;
        for (Map.Entry<Hold, Group> group : groups.entrySet()) {
            taken += hold.displaces(group.getKey()) ? 0 : group.getValue().bytes;
        }
        return taken <= maxHeldBytes;
    }

    synchronized void hold(long id, int bytes, Hold hold) {
        if (!hold.equals(holdOf(id))) {
            remove(id);
            Group group = groups.computeIfAbsent(hold, unused -> new Group());
            held.put(id, new Held(hold, bytes, nextRank));
            group.idsByRank.put(nextRank++, id);
            group.bytes += bytes;
            heldBytes += bytes;
        }
    }

    /** The entry to evict for one that has this hold, or none. Empty if all that is left must stay. */
    synchronized Optional<Long> victim(@Nullable Hold incoming) {
        releaseExpired();
        Optional<Long> coldest = ordinary.coldest();
        Map.Entry<Hold, Group> weakest = groups.firstEntry();
        boolean overfull = heldBytes > maxHeldBytes;
        if (weakest == null || (coldest.isPresent() && !overfull)) {
            return coldest;
        }
        boolean yields =
                incoming == null ? overfull || weakest.getKey().priority() == 0 : incoming.displaces(weakest.getKey());
        return yields ? Optional.of(weakest.getValue().idsByRank.lastEntry().getValue()) : coldest;
    }

    private void releaseExpired() {
        long now = System.currentTimeMillis();
        List<Long> expired = groups.entrySet().stream()
                .filter(group -> group.getKey().untilMillis() <= now)
                .flatMap(group -> group.getValue().idsByRank.descendingMap().values().stream())
                .toList();
        for (long id : expired) {
            int bytes = requireNonNull(held.get(id)).bytes();
            remove(id);
            ordinary.addIfAbsent(id, bytes);
        }
    }
}
