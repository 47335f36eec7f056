package io.lakecache.spark.keys;

import io.lakecache.key.Fingerprint;
import io.lakecache.spark.node.Scala;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.internal.SQLConf;

/** The settings that can change what a filter means, or what a reader returns. */
public final class SessionKey {
    /** Every other SQL setting is taken to matter: a needless part of a key costs a miss, and a missing one an answer. */
    private static final Pattern IRRELEVANT = Pattern.compile(
            "spark\\.sql\\.(adaptive|shuffle|catalog|cbo|codegen|defaultCatalog|execution|extensions|files\\.(m|open)|hive|optimizer|sources\\.(bucket|v2\\.bucket|partitionOverwrite)|statistics|streaming|ui|warehouse|"
                    + "autoBroadcast|broadcastTimeout|exchange|join|inMemory|artifact|repl|pyspark|parquet\\.compression|orc\\.compression)");

    private static final Pattern READER_SETTING =
            Pattern.compile("(spark\\.(sql|wap)|parquet|orc|textinputformat|mapreduce\\.input|io\\.compression)\\.");

    private SessionKey() {}

    /** Hadoop's settings, and over them the session's. */
    public static Map<String, String> settings(SparkContext context, SQLConf session) {
        Map<String, String> settings = new HashMap<>();
        context.hadoopConfiguration().forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
        settings.putAll(Scala.map(session.getAllConfs()));
        return settings;
    }

    public static Fingerprint of(SparkContext context, SQLConf session, Map<String, String> settings) {
        Map<String, String> relevant = new HashMap<>();
        settings.forEach((name, value) -> {
            if (READER_SETTING.matcher(name).lookingAt()
                    && !IRRELEVANT.matcher(name).lookingAt()) {
                relevant.put(name, value);
            }
        });
        return Fingerprint.of("spark session")
                .add(context.version())
                // The JVM supplies the Unicode and time zone tables.
                .add(Runtime.version().toString())
                .add(Locale.getDefault().toLanguageTag())
                .add(TimeZone.getDefault().getID())
                .add(session.sessionLocalTimeZone())
                .add(session.ansiEnabled())
                .add(relevant)
                .build();
    }
}
