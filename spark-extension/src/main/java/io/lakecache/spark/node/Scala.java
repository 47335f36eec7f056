package io.lakecache.spark.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Scala's collections to Java's and back. */
public final class Scala {
    private Scala() {}

    public static <T> List<T> list(scala.collection.Seq<T> seq) {
        // A copy, since a linked list would be walked for each index.
        return new ArrayList<>(CollectionConverters.asJava(seq));
    }

    public static <T extends @Nullable Object> Seq<T> seq(List<T> list) {
        return CollectionConverters.asScala(list).toVector();
    }

    public static <K, V> Map<K, V> map(scala.collection.Map<K, V> map) {
        return CollectionConverters.asJava(map);
    }

    public static <K, V> scala.collection.immutable.Map<K, V> with(
            scala.collection.immutable.Map<K, V> map, K key, V value) {
        Map<K, V> copy = new HashMap<>(map(map));
        copy.put(key, value);
        return immutable(copy);
    }

    public static <K, V> scala.collection.immutable.Map<K, V> immutable(Map<K, V> map) {
        return scala.collection.immutable.Map.from(CollectionConverters.asScala(map));
    }
}
