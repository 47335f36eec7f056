package io.lakecache.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BenefitOrderTest {
    private final BenefitOrder<String> order = new BenefitOrder<>();

    @Test
    void whatSavesLeastForItsBytesGoesFirstAndUsesAddUp() {
        use("slow", 10);
        use("quick", 1);
        use("frequent", 4);
        use("frequent", 4);
        use("frequent", 4);
        assertThat(List.of(evict(), evict(), evict())).containsExactly("quick", "slow", "frequent");
        assertThat(order.totalBytes()).isZero();
    }

    @Test
    void anEntryThatKeepsComingBackDisplacesOneThatIsNoLongerUsed() {
        use("idle", 100);
        List<String> victims = IntStream.range(0, 20)
                .mapToObj(run -> {
                    use("recurring", 1);
                    return evict();
                })
                .toList();
        assertThat(victims).startsWith("recurring").contains("idle");
    }

    private void use(String key, double nanosPerByte) {
        order.addIfAbsent(key, 100);
        order.recordUse(key, nanosPerByte);
    }

    private String evict() {
        String victim = order.coldest().orElseThrow();
        order.remove(victim);
        return victim;
    }
}
