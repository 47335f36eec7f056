package io.lakecache.fetch;

import java.io.Serializable;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A top-level column to warm.
 *
 * @param name as the files have it
 * @param id its field id, if the table has them
 */
public record WantedColumn(String name, @Nullable Integer id) implements Serializable {
    /** The places among a file's columns of those that a reader may take for the wanted ones. */
    static BitSet select(List<WantedColumn> wanted, List<WantedColumn> inFile) {
        Map<Object, Integer> places = new HashMap<>();
        boolean hasIds = false;
        for (int place = 0; place < inFile.size(); place++) {
            WantedColumn column = inFile.get(place);
            places.put(column.name.toLowerCase(Locale.ROOT), place);
            if (column.id != null) {
                places.put(column.id, place);
                hasIds = true;
            }
        }
        BitSet selected = new BitSet();
        for (WantedColumn column : wanted) {
            Integer place = places.get(hasIds && column.id != null ? column.id : column.name.toLowerCase(Locale.ROOT));
            if (place != null) {
                selected.set(place);
            } else if (!hasIds) {
                // The reader may find it by position, or under an earlier name.
                selected.set(0, inFile.size());
            }
        }
        return selected;
    }
}
