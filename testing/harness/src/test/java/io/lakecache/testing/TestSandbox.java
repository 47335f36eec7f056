package io.lakecache.testing;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;

/** A sandbox of the tests' own, apart from the one that the scripts use. */
final class TestSandbox {
    private TestSandbox() {}

    static Sandbox create(String name) throws IOException, InterruptedException {
        Path root = Layout.standard().root();
        Sandbox sandbox = new Sandbox(new Layout(root, root.resolve("testing/harness/target/sandbox-" + name)));
        sandbox.stop();
        Directories.delete(sandbox.layout().home());
        return sandbox;
    }
}
