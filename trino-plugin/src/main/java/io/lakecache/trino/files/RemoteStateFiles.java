package io.lakecache.trino.files;

import io.lakecache.state.StateFiles;
import io.trino.filesystem.FileIterator;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** State in one of the catalog's own file systems. */
public record RemoteStateFiles(Supplier<TrinoFileSystem> fileSystem, Location root) implements StateFiles {
    @Override
    public List<String> list(String directory) throws IOException {
        List<String> names = new ArrayList<>();
        for (FileIterator files = fileSystem.get().listFiles(root.appendPath(directory)); files.hasNext(); ) {
            names.add(files.next().location().fileName());
        }
        return names;
    }

    @Override
    public byte[] read(String path) throws IOException {
        try (InputStream in =
                fileSystem.get().newInputFile(root.appendPath(path)).newStream()) {
            return in.readAllBytes();
        }
    }

    @Override
    public boolean create(String path, byte[] content) throws IOException {
        try {
            fileSystem.get().newOutputFile(root.appendPath(path)).createExclusive(content);
            return true;
        } catch (FileAlreadyExistsException _) {
            return false;
        }
    }

    @Override
    public void delete(String path) throws IOException {
        fileSystem.get().deleteFile(root.appendPath(path));
    }
}
