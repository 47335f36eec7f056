package io.lakecache.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakecache.testing.sandbox.Directories;
import io.lakecache.testing.sandbox.Layout;
import io.lakecache.testing.sandbox.Sandbox;
import io.lakecache.testing.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;

/** A sandbox of the tests' own, apart from the one that the scripts use. */
final class TestSandbox {
    private TestSandbox() {}

    /** Waits for background work, until a query gives true. */
    static void await(SqlSession session, String query) throws InterruptedException {
        Instant deadline = Instant.now().plusSeconds(90);
        while (!session.require(query).rows().toString().equals("[[true]]")) {
            assertThat(Instant.now()).as(query).isBefore(deadline);
            Thread.sleep(300);
        }
    }

    static Sandbox create(String name) throws IOException, InterruptedException {
        Path root = Layout.standard().root();
        Sandbox sandbox = new Sandbox(new Layout(root, root.resolve("testing/harness/target/sandbox-" + name)));
        sandbox.stop();
        Directories.delete(sandbox.layout().home());
        return sandbox;
    }
}
