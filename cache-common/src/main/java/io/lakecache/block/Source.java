package io.lakecache.block;

import java.io.IOException;

/** A remote file, as the engine reads it without us. */
public interface Source {
    void readFully(long position, byte[] buffer, int offset, int length) throws IOException;
}
