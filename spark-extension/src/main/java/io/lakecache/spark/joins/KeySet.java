package io.lakecache.spark.joins;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongPredicate;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.util.sketch.BloomFilter;
import org.jspecify.annotations.Nullable;

/** The hashed keys of a join's other side. Executors fetch them only if they have to learn. */
public final class KeySet implements LongPredicate, Serializable {
    private static final long serialVersionUID = 1;
    private static final double FALSE_POSITIVES = 1e-4;

    private final Fingerprint id;
    private final long sizeBytes;
    private final Broadcast<BloomFilter> keys;
    private transient @Nullable BloomFilter fetched;

    /** The hashes are sorted and distinct. */
    KeySet(SparkContext context, long[] hashes) {
        BloomFilter filter = BloomFilter.create(Math.max(64, hashes.length), FALSE_POSITIVES);
        Fingerprint.Builder content = Fingerprint.of("keys");
        for (long hash : hashes) {
            filter.putLong(hash);
            content.add(hash);
        }
        this.id = content.build();
        this.sizeBytes = filter.bitSize() / Byte.SIZE;
        this.keys = new JavaSparkContext(context).broadcast(filter);
    }

    /** Depends on the keys alone, so a change to the other side that leaves them alone costs no entry. */
    public Fingerprint id() {
        return id;
    }

    long sizeBytes() {
        return sizeBytes;
    }

    /** True on every row whose keys are in the set, and on few others. */
    public Expression mayContain(List<Expression> probeKeys) {
        return new Invoke(
                Literal.fromObject(this, new ObjectType(LongPredicate.class)),
                "test",
                DataTypes.BooleanType,
                Scala.seq(List.of(JoinFilter.hash(probeKeys))),
                Scala.seq(List.of()),
                true,
                false,
                true);
    }

    @Override
    public boolean test(long hash) {
        if (fetched == null) {
            fetched = keys.value();
        }
        return fetched.mightContainLong(hash);
    }
}
