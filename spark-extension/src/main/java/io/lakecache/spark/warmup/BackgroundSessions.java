package io.lakecache.spark.warmup;

import io.lakecache.spark.iceberg.IcebergCatalogs;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Scala;
import io.lakecache.warmup.Owner;
import java.security.PrivilegedAction;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.internal.SQLConf;

/** Lends out sessions that act as an owner. They are kept, since each opens catalogs that Spark never closes. */
final class BackgroundSessions {
    static final String CATALOG_SETTING = "spark.sql.catalog.";

    private final Map<List<String>, Deque<SparkSession>> idle = new ConcurrentHashMap<>();
    private final Map<String, UserGroupInformation> proxies = new ConcurrentHashMap<>();
    private final Set<SparkSession> all = ConcurrentHashMap.newKeySet();

    boolean isOurs(org.apache.spark.sql.SparkSession session) {
        return all.contains(session);
    }

    <T> T actFor(Owner owner, SparkSession parent, Function<SparkSession, T> work) {
        Optional<String> proxy = Owners.proxyUser(owner);
        Deque<SparkSession> sessions =
                idle.computeIfAbsent(List.of(owner.user(), proxy.orElse("")), user -> new ConcurrentLinkedDeque<>());
        SparkSession session = Objects.requireNonNullElseGet(sessions.poll(), parent::newSession);
        all.add(session);
        String userBefore = CurrentUserContext.CURRENT_USER().get();
        CurrentUserContext.CURRENT_USER().set(owner.user());
        try {
            PrivilegedAction<T> action = () -> session.withActive(() -> inOwnersPlace(owner, parent, session, work));
            return proxy.isEmpty()
                    ? action.run()
                    : proxies.computeIfAbsent(
                                    proxy.get(),
                                    user -> UserGroupInformation.createProxyUser(user, Owners.hadoopUser()))
                            .doAs(action);
        } finally {
            CurrentUserContext.CURRENT_USER().set(userBefore);
            sessions.push(session);
        }
    }

    private static <T> T inOwnersPlace(
            Owner owner, SparkSession parent, SparkSession session, Function<SparkSession, T> work) {
        SQLConf conf = session.sessionState().conf();
        Scala.map(parent.sessionState().conf().getAllConfs()).forEach((key, value) -> {
            if (key.startsWith(CATALOG_SETTING)) {
                conf.setConfString(key, value);
            }
        });
        if (Libraries.HAS_ICEBERG) {
            IcebergCatalogs.putCacheUnderFileIo(conf);
        }
        Map<String, String> before = Scala.map(conf.getAllConfs());
        Map<String, String> settings = Owners.settings(owner);
        try {
            settings.forEach(conf::setConfString);
            CatalogManager catalogs = session.sessionState().catalogManager();
            catalogs.setCurrentCatalog(owner.catalog());
            String[] namespace = owner.namespace().isEmpty()
                    ? catalogs.currentCatalog().defaultNamespace()
                    : owner.namespace().toArray(String[]::new);
            if (!Arrays.equals(namespace, catalogs.currentNamespace())) {
                catalogs.setCurrentNamespace(namespace);
            }
            return work.apply(session);
        } finally {
            settings.keySet()
                    .forEach(key -> Optional.ofNullable(before.get(key))
                            .ifPresentOrElse(value -> conf.setConfString(key, value), () -> conf.unsetConf(key)));
        }
    }
}
