package io.lakecache.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.config.Layer;
import io.lakecache.key.Fingerprint;
import io.lakecache.metrics.Counter;
import io.lakecache.metrics.Counters;
import io.lakecache.state.StateFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedTierTest {
    private static final Fingerprint KEY = new Fingerprint(1, 2);

    @TempDir
    Path location;

    private final Counters counters = new Counters();
    private final SharedTier tier = new SharedTier(counters);

    @AfterEach
    void close() {
        tier.close();
    }

    @Test
    void anEntryServesItsOwnEngineVersionUntilItIsCleared() throws InterruptedException {
        Runnable detach = attach(location, "engine-1");
        write("rows");
        detach.run();
        detach = attach(location, "engine-2");
        assertThat(read()).isNull();
        detach.run();

        attach(location, "engine-1");
        tier.clear(Layer.ROW, folder -> folder != KEY.folder());
        assertThat(read()).isEqualTo("rows");
        tier.clear(Layer.ROW, folder -> folder == KEY.folder());
        assertThat(read()).isNull();
    }

    @Test
    void aDamagedEntryIsAMissAndCanBeWrittenAgain() throws Exception {
        attach(location, "engine");
        write("rows");
        try (Stream<Path> paths = Files.walk(location)) {
            Path file = paths.filter(Files::isRegularFile).findFirst().orElseThrow();
            byte[] bytes = Files.readAllBytes(file);
            bytes[bytes.length - 1] ^= 1;
            Files.write(file, bytes);
        }

        assertThat(read()).isNull();
        assertThat(counters.get(Counter.SHARED_FAULTS)).isEqualTo(1);
        write("rows");
        assertThat(read()).isEqualTo("rows");
    }

    @Test
    void failingStorageIsLeftAlone() throws Exception {
        attach(Files.createFile(location.resolve("file")), "engine");
        write("rows");

        assertThat(read()).isNull();
        assertThat(tier.isOpen()).isFalse();
        assertThat(counters.get(Counter.SHARED_FAULTS)).isEqualTo(1);
    }

    private Runnable attach(Path directory, String engine) {
        return tier.attach(StateFiles.at(directory.toString(), remote -> null), engine);
    }

    private void write(String value) throws InterruptedException {
        tier.writeLater(Layer.ROW, KEY, value.length(), () -> UTF_8.encode(value));
        tier.drain();
    }

    private String read() {
        return tier.read(Layer.ROW, KEY, bytes -> new String(bytes, UTF_8));
    }
}
