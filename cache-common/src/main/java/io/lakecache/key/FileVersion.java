package io.lakecache.key;

import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * One content of one file. Whatever is known of a version stays true.
 *
 * @param confidential nothing read from the file may be written to disk
 */
public record FileVersion(Fingerprint id, long length, boolean confidential) implements Serializable {
    /** S3 keeps times to the second; the second one allows for the two clocks to differ. */
    private static final Duration CLOCK_TICK = Duration.ofSeconds(2);

    private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /**
     * Whether a table format's file is written once. Writers put a UUID in the name of such a file. Pointer files,
     * numbered metadata files and imported data files have none, and may be replaced.
     */
    public static boolean isWriteOnce(String location) {
        return UUID.matcher(location)
                .region(location.lastIndexOf('/') + 1, location.length())
                .find();
    }

    public static FileVersion writeOnce(StorageScope scope, String location, long length) {
        return tagged(scope, location, length, "");
    }

    /** A version named by a tag that changes with the content, such as an ETag. */
    public static FileVersion tagged(StorageScope scope, String location, long length, String tag) {
        Fingerprint id = Fingerprint.of("file")
                .add(scope.id())
                .add(location)
                .add(length)
                .add(tag)
                .build()
                .inFolder(Folders.ofFile(location));
        return new FileVersion(id, length, scope.confidential());
    }

    /** The same version, for values that were decrypted as they were read. */
    public FileVersion asConfidential() {
        return new FileVersion(id, length, true);
    }

    /** Empty while the file is so new that a rewrite could get the same time. */
    public static Optional<FileVersion> timed(
            StorageScope scope, String location, long length, Instant modified, Instant now) {
        if (modified.plus(CLOCK_TICK).isAfter(now) || !modified.isAfter(Instant.EPOCH)) {
            return Optional.empty();
        }
        return Optional.of(tagged(scope, location, length, "modified " + modified));
    }
}
