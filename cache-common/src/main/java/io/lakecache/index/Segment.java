package io.lakecache.index;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/**
 * The index of a run of consecutive rows, format 1. The rows are cut into 256 blocks, and the keys' hashes into buckets of
 * about 16. After a header and the start of each bucket come the entries, of 28 bits: 20 more bits of the hash, and the block.
 * That is 3.75 bytes a key, and one look-up in 65,000 finds a block that lacks the key.
 */
final class Segment {
    static final int VERSION = 1;

    private static final int HEADER_BYTES = 3 * Integer.BYTES;
    private static final int KEYS_PER_BUCKET = 16;
    private static final int BLOCK_BITS = 8;
    private static final int CHECK_BITS = 20;
    private static final int ENTRY_BITS = CHECK_BITS + BLOCK_BITS;

    /** A segment's bytes, wherever they are. */
    interface Bytes {
        ByteBuffer read(int position, int length) throws IOException;
    }

    private Segment() {}

    /** {@code hashes} has one for each row, and is overwritten. Rows whose key holds a null are left out. */
    static byte[] encode(long[] hashes, BitSet nulls, int firstRow, int rowCount) {
        int buckets = 1 + (rowCount - nulls.cardinality()) / KEYS_PER_BUCKET;
        int blockRows = blockRows(rowCount);
        int count = 0;
        for (int row = nulls.nextClearBit(0); row < rowCount; row = nulls.nextClearBit(row + 1)) {
            hashes[count++] = ((long) bucket(hashes[row], buckets) << ENTRY_BITS)
                    | ((long) check(hashes[row]) << BLOCK_BITS)
                    | (row / blockRows);
        }
        Arrays.sort(hashes, 0, count);
        int distinct = 0;
        for (int i = 0; i < count; i++) {
            if (i == 0 || hashes[i] != hashes[distinct - 1]) {
                hashes[distinct++] = hashes[i];
            }
        }
        ByteBuffer bytes = ByteBuffer.allocate(entryPosition(buckets, distinct) + Integer.BYTES)
                .putInt(firstRow)
                .putInt(rowCount)
                .putInt(buckets);
        for (int bucket = 0, entry = 0; bucket <= buckets; bucket++) {
            bytes.putInt(entry);
            for (; entry < distinct && hashes[entry] >>> ENTRY_BITS == bucket; entry++) {
                int position = entryPosition(buckets, entry);
                bytes.putInt(
                        position, bytes.getInt(position) | ((int) (hashes[entry] & mask(ENTRY_BITS)) << shift(entry)));
            }
        }
        return bytes.array();
    }

    /** Adds the rows that may hold one of the keys. */
    static void find(Bytes segment, List<Long> hashes, RoaringBitmap rows) throws IOException {
        ByteBuffer header = segment.read(0, HEADER_BYTES);
        long firstRow = header.getInt();
        int rowCount = header.getInt();
        int buckets = header.getInt();
        long blockRows = blockRows(rowCount);
        for (long hash : hashes) {
            ByteBuffer bounds = segment.read(HEADER_BYTES + bucket(hash, buckets) * Integer.BYTES, 2 * Integer.BYTES);
            int from = bounds.getInt();
            int to = bounds.getInt();
            int start = entryPosition(buckets, from);
            ByteBuffer entries = segment.read(start, entryPosition(buckets, to) + Integer.BYTES - start);
            for (int entry = from; entry < to; entry++) {
                int bits = (entries.getInt(entryPosition(buckets, entry) - start) >>> shift(entry)) & mask(ENTRY_BITS);
                if (bits >>> BLOCK_BITS == check(hash)) {
                    long first = (bits & mask(BLOCK_BITS)) * blockRows;
                    rows.add(firstRow + first, firstRow + Math.min(first + blockRows, rowCount));
                }
            }
        }
    }

    private static int blockRows(int rowCount) {
        return (rowCount >>> BLOCK_BITS) + 1;
    }

    private static int bucket(long hash, int buckets) {
        return (int) (((hash >>> Integer.SIZE) * buckets) >>> Integer.SIZE);
    }

    private static int check(long hash) {
        return (int) hash & mask(CHECK_BITS);
    }

    private static int mask(int bits) {
        return (1 << bits) - 1;
    }

    /** An entry lies within the four bytes from here. */
    private static int entryPosition(int buckets, int entry) {
        return HEADER_BYTES + (buckets + 1) * Integer.BYTES + (int) ((long) entry * ENTRY_BITS / Byte.SIZE);
    }

    private static int shift(int entry) {
        return entry % 2 == 0 ? Integer.SIZE - ENTRY_BITS : 0;
    }
}
