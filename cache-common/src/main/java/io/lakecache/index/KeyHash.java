package io.lakecache.index;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import io.lakecache.filter.Premises;
import io.lakecache.filter.Term;
import io.lakecache.filter.Value;
import io.lakecache.key.Fingerprint;
import java.util.List;
import java.util.Optional;

/** The one hash of a key that both engines compute. It is part of the segments' format. Keys of any length hash alike. */
public final class KeyHash {
    /** Of a key without columns. */
    public static final long START = 0;

    private static final HashFunction FINGERPRINT = Hashing.farmHashFingerprint64();
    private static final long ODD_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** A look-up of more keys would read most of a table anyway. */
    static final int MAX_KEYS = 100_000;

    private KeyHash() {}

    /** Adds a key's next column. */
    public static long add(long hash, Value column) {
        return Long.rotateLeft(hash * ODD_MULTIPLIER, Integer.SIZE) + column.hash(FINGERPRINT);
    }

    /** Every key that a filter can be true on. Empty unless it pins each of the key's columns to a few values. */
    public static Optional<List<Long>> wanted(List<Term> conjuncts, List<Fingerprint> columns) {
        Premises premises = new Premises(conjuncts);
        List<Long> hashes = List.of(START);
        for (Fingerprint column : columns) {
            List<Value> values = premises.points(column, MAX_KEYS / Math.max(1, hashes.size()))
                    .orElse(null);
            if (values == null) {
                return Optional.empty();
            }
            hashes = hashes.stream()
                    .flatMap(hash -> values.stream().map(value -> add(hash, value)))
                    .toList();
        }
        return Optional.of(hashes);
    }
}
