package io.lakecache.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateDocumentTest {
    record Names(List<String> names) {
        Names with(String name) {
            return new Names(Stream.concat(names.stream(), Stream.of(name)).toList());
        }
    }

    @TempDir
    Path root;

    private StateDocument<Names> open() {
        return new StateDocument<>(new LocalStateFiles(root), "names", Names.class, new Names(List.of()));
    }

    @Test
    void concurrentWritersLoseNothing() throws IOException {
        IntStream.range(0, 4)
                .mapToObj(writer -> CompletableFuture.runAsync(
                        () -> {
                            StateDocument<Names> own = open();
                            for (int i = 0; i < 15; i++) {
                                String name = writer + "-" + i;
                                org.assertj.core.api.Assertions.assertThatCode(
                                                () -> own.update(names -> names.with(name)))
                                        .doesNotThrowAnyException();
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        assertThat(open().read().names()).hasSize(60).doesNotHaveDuplicates();
        assertThat(root.resolve("names").toFile().list()).hasSizeLessThan(25);
    }

    @Test
    void aWriteCutAtAnyByteLosesNothingEarlier() throws IOException {
        open().update(names -> names.with("kept"));
        open().update(names -> names.with("cut"));
        Path newest = root.resolve("names/000000000000000002.json");
        byte[] whole = Files.readAllBytes(newest);
        Files.write(root.resolve("names/draft123.tmp"), whole);
        for (int length = 0; length < whole.length; length++) {
            Files.write(newest, Arrays.copyOf(whole, length));
            assertThat(open().read().names()).containsExactly("kept");
        }
        open().update(names -> names.with("next"));
        assertThat(open().read().names()).containsExactly("kept", "next");
    }

    @Test
    void aNewerFormatIsNeverOverwritten() throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("names")).resolve("000000000000000001.json"),
                "{\"format\": 2, \"value\": {}}");
        assertThatThrownBy(() -> open().update(names -> names.with("x"))).hasMessageContaining("A newer release");
    }
}
