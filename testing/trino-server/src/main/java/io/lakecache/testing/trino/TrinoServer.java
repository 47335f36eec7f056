package io.lakecache.testing.trino;

import static java.util.Objects.requireNonNull;

import io.trino.server.Server;

/** Starts a Trino node from the {@code etc} folder of the working directory. */
public final class TrinoServer {
    private TrinoServer() {}

    public static void main(String[] args) {
        new Server().start(requireNonNull(Server.class.getPackage().getImplementationVersion()));
    }
}
