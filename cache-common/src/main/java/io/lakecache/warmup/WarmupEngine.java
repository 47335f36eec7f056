package io.lakecache.warmup;

import io.lakecache.NodeCache;
import io.lakecache.sql.Dialect;
import io.lakecache.state.StateFiles;
import java.util.Set;
import java.util.function.Function;

/** What warm-ups need of an engine. A table is named in full, from its catalog on. */
public interface WarmupEngine {
    Dialect dialect();

    /** Tells this engine's and catalog's state from that of others in the same cluster. */
    String stateName();

    StateFiles openRemoteState(String location);

    /** False until it can run queries. */
    boolean isReady();

    /** Whom the configured preload list is loaded as. */
    Owner serviceOwner();

    boolean canActFor(Owner owner);

    /** Runs the work on this thread, with the owner's rights. */
    <T> T actFor(Owner owner, Function<WarmupSession, T> work);

    NodeCache cache();

    /** Whether a user may administer the caches where no administrators are listed. */
    boolean trusts(String user);

    /** The nodes that read data. */
    Set<String> nodes();
}
