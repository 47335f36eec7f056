package io.lakecache.key;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class FileVersionTest {
    private static final StorageScope SCOPE =
            new StorageScope(Fingerprint.of("one").build(), false);
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void bucketAndCredentialsTellFilesApart() {
        FileVersion file = FileVersion.writeOnce(SCOPE, "s3://a/w/u/0.parquet", 10);
        assertThat(FileVersion.writeOnce(SCOPE, "s3://a/w/u/0.parquet", 10)).isEqualTo(file);
        assertThat(FileVersion.writeOnce(SCOPE, "s3://b/w/u/0.parquet", 10)).isNotEqualTo(file);
        assertThat(FileVersion.writeOnce(
                        new StorageScope(Fingerprint.of("two").build(), false), "s3://a/w/u/0.parquet", 10))
                .isNotEqualTo(file);
    }

    @Test
    void aFileWithinTheClockTickHasNoVersion() {
        assertThat(FileVersion.timed(SCOPE, "f", 10, NOW.minusSeconds(1), NOW)).isEmpty();
        assertThat(FileVersion.timed(SCOPE, "f", 10, Instant.EPOCH, NOW)).isEmpty();
        assertThat(FileVersion.timed(SCOPE, "f", 10, NOW.minusSeconds(5), NOW))
                .isPresent()
                .isNotEqualTo(FileVersion.timed(SCOPE, "f", 10, NOW.minusSeconds(6), NOW));
    }

    @Test
    void onlyAUuidInTheNameMakesAFileWriteOnce() {
        String uuid = "3f2b8c1e-0a4d-4c6e-9b7a-5d1e2f3a4b5c";
        assertThat(FileVersion.isWriteOnce("s3://b/t/metadata/00001-" + uuid + ".metadata.json"))
                .isTrue();
        assertThat(FileVersion.isWriteOnce("s3://b/t-" + uuid + "/metadata/v1.metadata.json"))
                .isFalse();
        assertThat(FileVersion.isWriteOnce("s3://b/t/metadata/version-hint.text"))
                .isFalse();
    }

    @Test
    void partsOfAKeyDoNotRunTogether() {
        assertThat(Fingerprint.of("k").add("ab").add("c").build())
                .isNotEqualTo(Fingerprint.of("k").add("a").add("bc").build());
        assertThat(Fingerprint.of("k").add((String) null).build())
                .isNotEqualTo(Fingerprint.of("k").add("").build());
    }
}
