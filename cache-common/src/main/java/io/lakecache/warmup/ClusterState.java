package io.lakecache.warmup;

import io.lakecache.state.StateDocument;
import io.lakecache.state.StateFiles;
import java.io.IOException;
import java.util.Optional;

/** The documents of one cluster at the state location. */
record ClusterState(
        StateDocument<Definitions> definitions,
        StateDocument<RunLog> runs,
        StateDocument<PreloadStatus> preloads,
        StateDocument<IndexDefinitions> indexes) {
    static ClusterState of(StateFiles files, String cluster, String engine) {
        String root = cluster + "/" + engine + "/";
        return new ClusterState(
                new StateDocument<>(files, root + "definitions", Definitions.class, Definitions.EMPTY),
                new StateDocument<>(files, root + "runs", RunLog.class, RunLog.EMPTY),
                new StateDocument<>(files, root + "preload-status", PreloadStatus.class, PreloadStatus.EMPTY),
                new StateDocument<>(files, cluster + "/key-indexes", IndexDefinitions.class, IndexDefinitions.EMPTY));
    }

    /** As the last poll or change left them. */
    Definitions current() throws IOException {
        Optional<Definitions> seen = definitions.lastSeen();
        return seen.isPresent() ? seen.get() : definitions.read();
    }
}
