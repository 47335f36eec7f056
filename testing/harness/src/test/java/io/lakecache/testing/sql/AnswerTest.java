package io.lakecache.testing.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerTest {
    @Test
    void onlyRoundingOfFractionsIsForgiven() {
        assertThat(answer("4896.089999999836").sameRows(answer("4896.089999999837")))
                .isTrue();
        assertThat(answer("4896.08").sameRows(answer("4896.09"))).isFalse();
        assertThat(answer("50000500000000").sameRows(answer("50000500000001"))).isFalse();
        assertThat(answer("a.b").sameRows(answer("a.c"))).isFalse();
        assertThat(answer(null).sameRows(answer("null"))).isFalse();
    }

    private static Answer answer(String value) {
        return new Answer(0, List.of("c"), List.of(Arrays.asList(value)), null, 0);
    }
}
