package io.lakecache.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PlacementTest {
    @Test
    void aNewNodeTakesAnEvenShareAndNothingElseMoves() {
        Placement<String> before = new Placement<>(List.of("a", "b", "c"), Function.identity());
        Placement<String> after = new Placement<>(List.of("d", "c", "b", "a"), Function.identity());
        Map<String, Integer> shares = new HashMap<>();
        for (int file = 0; file < 10_000; file++) {
            String owner = after.owner("file" + file).orElseThrow();
            assertThat(owner).isIn("d", before.owner("file" + file).orElseThrow());
            shares.merge(owner, 1, Integer::sum);
        }
        assertThat(shares.values())
                .hasSize(4)
                .allSatisfy(share -> assertThat(share).isBetween(2_300, 2_700));
    }
}
