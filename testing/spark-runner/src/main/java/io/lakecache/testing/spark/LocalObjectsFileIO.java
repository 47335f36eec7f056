package io.lakecache.testing.spark;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Reads an Iceberg table straight from the S3 server's directory, so that the benchmarks' peer has warm local data. Writes go to the server. */
public final class LocalObjectsFileIO implements FileIO {
    private static final long serialVersionUID = 1;

    private final FileIO server = new S3FileIO();
    private String directory = "";

    @Override
    public void initialize(Map<String, String> properties) {
        directory = requireNonNull(properties.get("objects-directory"));
        server.initialize(properties);
    }

    @Override
    public Map<String, String> properties() {
        return server.properties();
    }

    @Override
    public InputFile newInputFile(String location) {
        InputFile local =
                org.apache.iceberg.Files.localInput(new File(directory, location.substring("s3://".length())));
        return new InputFile() {
            @Override
            public long getLength() {
                return local.getLength();
            }

            @Override
            public SeekableInputStream newStream() {
                return local.newStream();
            }

            @Override
            public String location() {
                return location;
            }

            @Override
            public boolean exists() {
                return local.exists();
            }
        };
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return server.newOutputFile(location);
    }

    @Override
    public void deleteFile(String location) {
        server.deleteFile(location);
    }
}
