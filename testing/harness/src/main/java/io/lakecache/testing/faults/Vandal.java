package io.lakecache.testing.faults;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Damages cache files while their owners use them. */
final class Vandal {
    static final List<String> KINDS = List.of("ledger", "blocks", "predicates", "rows", "indexes", "shared", "puffin");

    private static final Pattern KIND =
            Pattern.compile(".*/(ledger)$|.*/(blocks|predicates|rows|indexes)-v\\d+/.*|.*/(shared)/.*|.*\\.(puffin)$");

    private final List<Path> roots;
    private final Random random;
    private final Map<String, Integer> damaged = new TreeMap<>();

    Vandal(List<Path> roots, long seed) {
        this.roots = roots;
        this.random = new Random(seed);
    }

    /** The files damaged so far, by kind. */
    Map<String, Integer> damaged() {
        return damaged;
    }

    /** In a third of the files. */
    void flipBytes() {
        damage((file, position) -> {
            file.seek(position);
            int original = file.read();
            file.seek(position);
            file.write(original ^ (1 + random.nextInt(255)));
        });
    }

    void truncate() {
        damage(RandomAccessFile::setLength);
    }

    /** Whatever is written meanwhile may stay. */
    static void deleteTree(File file) {
        children(file).forEach(Vandal::deleteTree);
        file.delete();
    }

    /** Unlike a walk, it does not mind files that vanish. */
    static Stream<File> files(File root) {
        return root.isFile() ? Stream.of(root) : children(root).flatMap(Vandal::files);
    }

    private interface Damage {
        void apply(RandomAccessFile file, long position) throws IOException;
    }

    private void damage(Damage damage) {
        for (File file : roots.stream().flatMap(root -> files(root.toFile())).toList()) {
            Matcher kind = KIND.matcher(file.getPath());
            long length = file.length();
            if (kind.matches() && length > 0 && random.nextInt(3) == 0) {
                try (RandomAccessFile open = new RandomAccessFile(file, "rw")) {
                    damage.apply(open, random.nextLong(length));
                    damaged.merge(kind.replaceFirst("$1$2$3$4"), 1, Integer::sum);
                } catch (IOException _) {
                    // Its owner has removed it.
                }
            }
        }
    }

    private static Stream<File> children(File directory) {
        return Stream.ofNullable(directory.listFiles()).flatMap(Stream::of);
    }
}
