package io.lakecache.spark.warmup;

import io.lakecache.spark.node.Scala;
import io.lakecache.warmup.Owner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CurrentUserContext;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.internal.SQLConf;

/** Keeps in an {@link Owner} who a session's user is to Spark and to Hadoop, and the SQL settings that they have made. */
final class Owners {
    private static final String APPLICATION_USER = "application-user";
    private static final String HADOOP_USER = "hadoop-user";
    private static final String SQL_SETTING = "spark.sql.";

    private Owners() {}

    static Owner of(SparkSession session) {
        SQLConf conf = session.sessionState().conf();
        Map<String, String> context = new TreeMap<>(users(session.sparkContext()));
        // Only the settings that Spark itself defines: a catalog's may hold credentials.
        Scala.map(conf.getAllConfs()).forEach((key, value) -> {
            if (key.startsWith(SQL_SETTING)
                    && !key.startsWith(BackgroundSessions.CATALOG_SETTING)
                    && conf.isModifiable(key)) {
                context.put(key, value);
            }
        });
        CatalogManager catalogs = session.sessionState().catalogManager();
        return new Owner(
                CurrentUserContext.getCurrentUser(),
                catalogs.currentCatalog().name(),
                List.of(catalogs.currentNamespace()),
                conf.sessionLocalTimeZone(),
                context);
    }

    static Owner ofApplication(SparkContext context) {
        return new Owner(
                context.sparkUser(),
                context.conf().get("spark.sql.defaultCatalog", "spark_catalog"),
                List.of(),
                "UTC",
                users(context));
    }

    /** An application has its own user's storage rights, so it does not work for another's. */
    static boolean isOfApplication(Owner owner, SparkContext context) {
        return context.sparkUser().equals(owner.context().get(APPLICATION_USER));
    }

    /** Empty unless the owner's session impersonated someone. */
    static Optional<String> proxyUser(Owner owner) {
        return Optional.ofNullable(owner.context().get(HADOOP_USER))
                .filter(user -> !user.equals(hadoopUser().getShortUserName()));
    }

    static Map<String, String> settings(Owner owner) {
        Map<String, String> settings = new HashMap<>(owner.context());
        settings.keySet().removeIf(key -> !key.startsWith(SQL_SETTING));
        return settings;
    }

    static UserGroupInformation hadoopUser() {
        try {
            return UserGroupInformation.getCurrentUser();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, String> users(SparkContext context) {
        return Map.of(
                APPLICATION_USER, context.sparkUser(), HADOOP_USER, hadoopUser().getShortUserName());
    }
}
