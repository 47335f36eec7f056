package io.lakecache.trino;

import io.trino.plugin.hive.HiveTableHandle;
import io.trino.plugin.iceberg.IcebergTableHandle;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.testing.AbstractTestAggregations;
import io.trino.testing.AbstractTestDynamicRowFiltering;
import io.trino.testing.AbstractTestJoinQueries;
import io.trino.testing.AbstractTestQueries;
import io.trino.testing.BaseConnectorSmokeTest;
import io.trino.testing.BaseConnectorTest;
import io.trino.testing.QueryRunner;
import io.trino.testing.TestingConnectorBehavior;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/** Trino's own suites. To keep the build short, the quicker ones run on one connector, and the profile {@code slow} adds the rest. */
class TrinoSuitesTest {
    private static final Set<String> NOT_IN_ICEBERG = Set.of(
            "SUPPORTS_TOPN_PUSHDOWN",
            "SUPPORTS_LIMIT_PUSHDOWN",
            "SUPPORTS_ADD_COLUMN_NOT_NULL_CONSTRAINT",
            "SUPPORTS_DEFAULT_COLUMN_VALUE");
    private static final Set<String> NOT_IN_HIVE = Set.of(
            "SUPPORTS_TOPN_PUSHDOWN",
            "SUPPORTS_LIMIT_PUSHDOWN",
            "SUPPORTS_MERGE",
            "SUPPORTS_UPDATE",
            "SUPPORTS_ROW_LEVEL_UPDATE",
            "SUPPORTS_DELETE",
            "SUPPORTS_ROW_LEVEL_DELETE",
            "SUPPORTS_TRUNCATE",
            "SUPPORTS_CREATE_MATERIALIZED_VIEW",
            "SUPPORTS_NOT_NULL_CONSTRAINT",
            "SUPPORTS_DEFAULT_COLUMN_VALUE",
            "SUPPORTS_ADD_FIELD",
            "SUPPORTS_DROP_FIELD",
            "SUPPORTS_RENAME_FIELD",
            "SUPPORTS_SET_COLUMN_TYPE",
            "SUPPORTS_ADD_COLUMN_WITH_POSITION");

    /** The suite of dynamic row filtering requires that Trino drops a join's rows, so it runs on filters that are not learnt yet. */
    private static Map<String, String> joinsLeftToTrino(String connector) {
        return Map.of(
                connector + ".dynamic-filtering.wait-timeout", "1h", "lakecache.predicate-cache.min-runs", "1000");
    }

    @Nested
    @ExtendWith(Suites.class)
    class IcebergSmoke extends BaseConnectorSmokeTest {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("iceberg", 2, Map.of());
        }

        @Override
        protected boolean hasBehavior(TestingConnectorBehavior behavior) {
            return !NOT_IN_ICEBERG.contains(behavior.name()) && super.hasBehavior(behavior);
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class HiveSmoke extends BaseConnectorSmokeTest {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("hive", 2, Map.of());
        }

        @Override
        protected boolean hasBehavior(TestingConnectorBehavior behavior) {
            return !NOT_IN_HIVE.contains(behavior.name()) && super.hasBehavior(behavior);
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class IcebergQueries extends AbstractTestQueries {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("iceberg");
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class HiveQueries extends AbstractTestQueries {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("hive");
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class IcebergJoins extends AbstractTestJoinQueries {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("iceberg");
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class HiveJoins extends AbstractTestJoinQueries {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("hive");
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class IcebergAggregations extends AbstractTestAggregations {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("iceberg");
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class HiveAggregations extends AbstractTestAggregations {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("hive");
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class IcebergDynamicRowFiltering extends AbstractTestDynamicRowFiltering {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("iceberg", 1, joinsLeftToTrino("iceberg"));
        }

        @Override
        protected SchemaTableName getSchemaTableName(ConnectorTableHandle table) {
            return ((IcebergTableHandle) table).getSchemaTableName();
        }
    }

    @Nested
    @ExtendWith(Suites.class)
    class HiveDynamicRowFiltering extends AbstractTestDynamicRowFiltering {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("hive", 1, joinsLeftToTrino("hive"));
        }

        @Override
        protected SchemaTableName getSchemaTableName(ConnectorTableHandle table) {
            return ((HiveTableHandle) table).getSchemaTableName();
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class IcebergConnector extends BaseConnectorTest {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("iceberg", 2, Map.of());
        }

        @Override
        protected boolean hasBehavior(TestingConnectorBehavior behavior) {
            return !NOT_IN_ICEBERG.contains(behavior.name()) && super.hasBehavior(behavior);
        }
    }

    @Nested
    @Tag("slow")
    @ExtendWith(Suites.class)
    class HiveConnector extends BaseConnectorTest {
        @Override
        protected QueryRunner createQueryRunner() throws Exception {
            return Suites.runner("hive", 2, Map.of());
        }

        @Override
        protected boolean hasBehavior(TestingConnectorBehavior behavior) {
            return !NOT_IN_HIVE.contains(behavior.name()) && super.hasBehavior(behavior);
        }
    }
}
