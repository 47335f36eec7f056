package io.lakecache.state;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A value that several processes read and change. Each change is a new numbered file, {@code {"format": 1, "value":
 * ...}}, which only one writer can create. No file is ever rewritten, so a writer that is killed loses only its own change.
 */
public final class StateDocument<T> {
    private static final Logger LOG = LoggerFactory.getLogger(StateDocument.class);
    private static final ObjectMapper JSON =
            new ObjectMapper().enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);
    private static final int FORMAT = 1;
    private static final int KEPT_VERSIONS = 20;
    private static final Pattern NAME = Pattern.compile("\\d{18}\\.json");

    private final StateFiles files;
    private final String directory;
    private final Class<T> type;
    private final T empty;
    private volatile @Nullable Version<T> known;

    private record Version<T>(long number, T value) {}

    public StateDocument(StateFiles files, String directory, Class<T> type, T empty) {
        this.files = files;
        this.directory = directory;
        this.type = type;
        this.empty = empty;
    }

    /** The value as this process last saw it, if it has. */
    public Optional<T> lastSeen() {
        return Optional.ofNullable(known).map(Version::value);
    }

    public synchronized T read() throws IOException {
        return load(numbers()).value();
    }

    public synchronized boolean exists() throws IOException {
        return !numbers().isEmpty();
    }

    /** {@code change} runs again if another process has come first. */
    public synchronized T update(UnaryOperator<T> change) throws IOException {
        while (true) {
            NavigableSet<Long> numbers = numbers();
            Version<T> before = load(numbers);
            T value = change.apply(before.value());
            if (value.equals(before.value()) && !numbers.isEmpty()) {
                return value;
            }
            long number = before.number() + 1;
            byte[] content = JSON.writeValueAsBytes(new TreeMap<>(Map.of("format", FORMAT, "value", value)));
            // A writer that stalled can create a number that others have used and already deleted.
            if (files.create(path(number), content) && numbers().higher(number + KEPT_VERSIONS - 1) == null) {
                known = new Version<>(number, value);
                for (long old : numbers.headSet(number - KEPT_VERSIONS, true)) {
                    files.delete(path(old));
                }
                return value;
            }
        }
    }

    private Version<T> load(NavigableSet<Long> numbers) throws IOException {
        long latest = numbers.isEmpty() ? 0 : numbers.last();
        Version<T> version = known;
        if (version == null || version.number() != latest) {
            version = new Version<>(latest, numbers.isEmpty() ? empty : newestIntact(numbers));
            known = version;
        }
        return version;
    }

    private T newestIntact(NavigableSet<Long> numbers) throws IOException {
        for (long number : numbers.descendingSet()) {
            try {
                JsonNode stored = JSON.readTree(files.read(path(number)));
                if (stored.path("format").asInt() > FORMAT) {
                    throw new IOException("A newer release of Lakecache wrote the state file " + path(number));
                }
                if (stored.hasNonNull("value")) {
                    return JSON.treeToValue(stored.get("value"), type);
                }
            } catch (JacksonException e) {
                LOG.debug("Cannot parse {}", path(number), e);
            }
            LOG.warn("The state file {} is damaged; the one before it is used", path(number));
        }
        throw new IOException("Every state file in " + directory + " is damaged");
    }

    private NavigableSet<Long> numbers() throws IOException {
        return files.list(directory).stream()
                .filter(NAME.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(0, name.indexOf('.'))))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private String path(long number) {
        return String.format(Locale.ROOT, "%s/%018d.json", directory, number);
    }
}
