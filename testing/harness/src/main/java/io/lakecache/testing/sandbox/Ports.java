package io.lakecache.testing.sandbox;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loopback ports by name. They are kept between starts, because a cache is tied to its storage endpoint. */
final class Ports {
    private final Path directory;

    Ports(Layout layout) {
        directory = layout.home().resolve("ports");
    }

    int get(String name) {
        try {
            return Integer.parseInt(Files.readString(directory.resolve(name)));
        } catch (IOException e) {
            throw new SandboxException("The sandbox is not running: run testing/sandbox start", e);
        }
    }

    /** Returns the port last used under this name if it is still free, and otherwise a new one. */
    int claim(String name) throws IOException {
        Path file = Files.createDirectories(directory).resolve(name);
        int port;
        try {
            port = probe(Files.exists(file) ? get(name) : 0);
        } catch (BindException _) {
            port = probe(0);
        }
        Files.writeString(file, Integer.toString(port));
        return port;
    }

    private static int probe(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
