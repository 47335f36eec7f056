package io.lakecache.state;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** The files at the state location. Paths are relative to it, and separated by slashes. */
public interface StateFiles {
    /** The names of the files in a directory, which need not exist. */
    List<String> list(String directory) throws IOException;

    /** Throws {@link FileNotFoundException} or {@link NoSuchFileException} if there is none. */
    byte[] read(String path) throws IOException;

    /** The file appears whole or not at all. Returns false, and changes nothing, if it exists. */
    boolean create(String path, byte[] content) throws IOException;

    void delete(String path) throws IOException;

    /** A path or {@code file:} URI is on the local disk. The engine opens any other. */
    static StateFiles at(String location, Function<String, StateFiles> remote) {
        if (location.startsWith("file:")) {
            return new LocalStateFiles(Path.of(URI.create(location)));
        }
        return location.contains("://")
                ? remote.apply(location.replaceFirst("/+$", ""))
                : new LocalStateFiles(Path.of(location));
    }
}
