package io.lakecache.spark;

import io.lakecache.spark.health.WriteGateRule;
import io.lakecache.spark.iceberg.IcebergCatalogs;
import io.lakecache.spark.node.Libraries;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.partials.PartialsRule;
import io.lakecache.spark.results.ResultRule;
import io.lakecache.spark.results.ResultStrategy;
import io.lakecache.spark.system.SystemCatalog;
import io.lakecache.spark.warmup.HotFilterRule;
import io.lakecache.spark.warmup.LakecacheParser;
import org.apache.spark.SparkContext$;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** For {@code spark.sql.extensions}, where the plugin adds it by itself. */
public final class LakecacheExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        // Now, because the session is about to open its warehouse's file system, which Hadoop then keeps.
        Scala.list(SparkContext$.MODULE$.getActive().toList()).forEach(Installation::install);
        // With Hive support, Spark 4.1.2 leaves out the hint rules of extensions, so the parser does their work too.
        extensions.injectParser((session, next) -> new LakecacheParser(next, () -> configureCatalogs(session)));
        extensions.injectHintResolutionRule(CatalogRule::new);
        extensions.injectPostHocResolutionRule(WriteGateRule::new);
        extensions.injectPlanNormalizationRule(ResultRule::new);
        extensions.injectPlannerStrategy(session -> new ResultStrategy());
        extensions.injectPreCBORule(HotFilterRule::new);
        // Adaptive execution shows a preparation rule the whole plan. Without it, only columnar rules run.
        extensions.injectQueryStagePrepRule(session -> new ScanRule());
        extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return new ScanRule();
            }
        });
        extensions.injectColumnar(session -> new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
                return new PartialsRule();
            }
        });
        return BoxedUnit.UNIT;
    }

    private static void configureCatalogs(SparkSession session) {
        SQLConf conf = session.sessionState().conf();
        if (!conf.contains(SystemCatalog.SETTING)) {
            conf.setConfString(SystemCatalog.SETTING, SystemCatalog.class.getName());
        }
        if (Libraries.HAS_ICEBERG) {
            IcebergCatalogs.putCacheUnderFileIo(conf);
        }
    }

    /** Leaves the plan alone. It runs before any catalog is loaded, which is the moment to configure them. */
    private static final class CatalogRule extends Rule<LogicalPlan> {
        private final SparkSession session;

        CatalogRule(SparkSession session) {
            this.session = session;
        }

        @Override
        public LogicalPlan apply(LogicalPlan plan) {
            configureCatalogs(session);

            return plan;
        }
    }
}
