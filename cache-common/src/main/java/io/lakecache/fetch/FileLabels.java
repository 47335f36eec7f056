package io.lakecache.fetch;

import java.util.Map;

/** Says which of a table's files a warm-up takes, and under which partition it reports each. */
public interface FileLabels {
    boolean takes(String location);

    /** Call it in the order of {@link NewestFirst#sort}. */
    String partition(String location);

    /** Just these files, each with its partition. */
    static FileLabels of(Map<String, String> partitions) {
        return new FileLabels() {
            @Override
            public boolean takes(String location) {
                return partitions.containsKey(location);
            }

            @Override
            public String partition(String location) {
                return partitions.getOrDefault(location, "");
            }
        };
    }
}
