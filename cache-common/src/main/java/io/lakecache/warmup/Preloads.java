package io.lakecache.warmup;

import static java.util.Objects.requireNonNull;

import io.lakecache.sql.Position;
import io.lakecache.sql.Statement;
import io.lakecache.sql.StatementException;
import io.lakecache.sql.TablePattern;
import io.lakecache.table.Row;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sets and shows the preload lists of this cluster, and of others that share its state location. */
record Preloads(WarmupSettings settings, ClusterState own, Function<String, ClusterState> others, Preloader preloader) {
    void set(Statement.SetPreload set, WarmupSession session) throws IOException {
        ClusterState state = find(set.cluster(), set.position());
        for (TablePattern pattern : set.tables()) {
            try {
                for (List<String> table : PreloadList.expand(pattern, session)) {
                    if (!TablePattern.hasWildcard(pattern.toString())
                            && session.version(table).isEmpty()) {
                        throw new StatementException(
                                "PRELOAD_TABLES names an unknown table: " + String.join(".", table));
                    }
                }
            } catch (StatementException e) {
                throw set.position().error(requireNonNull(e.getMessage()));
            }
        }
        Definitions.Preload preload = new Definitions.Preload(
                set.tables(),
                session.owner(),
                isOwn(set.cluster())
                        ? settings.preloadTables()
                        : state.preloads().read().configured());
        state.definitions().update(before -> before.withPreload(preload));
    }

    List<Row> show(Statement.ShowPreload show) throws IOException {
        String cluster = Objects.requireNonNullElse(show.cluster(), settings.clusterName())
                .toLowerCase(Locale.ROOT);
        PreloadStatus status = isOwn(cluster)
                ? preloader.status()
                : find(cluster, show.position()).preloads().read();
        return show.extended() ? List.of(status.summary(cluster)) : status.rows(cluster);
    }

    private boolean isOwn(@Nullable String cluster) {
        return cluster == null || cluster.equalsIgnoreCase(settings.clusterName());
    }

    private ClusterState find(@Nullable String cluster, Position position) throws IOException {
        if (cluster == null || isOwn(cluster)) {
            return own;
        }
        ClusterState state =
                WarmupSettings.NAME.matcher(cluster).matches() ? others.apply(cluster.toLowerCase(Locale.ROOT)) : null;
        if (state == null || !state.definitions().exists()) {
            throw position.error(
                    "Unknown cluster %s. This one is %s, and no other of that name has used its state location"
                            .formatted(cluster, settings.clusterName()));
        }
        return state;
    }
}
