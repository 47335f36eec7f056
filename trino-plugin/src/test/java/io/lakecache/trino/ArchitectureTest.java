package io.lakecache.trino;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

    /** In a real server, the rest of the plugin cannot load them. */
    @Test
    void onlyOnePackageSeesTheEnginesClasses() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.lakecache.trino.engine.impl..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.trino",
                        "io.trino.sql..",
                        "io.trino.metadata..",
                        "io.trino.operator..",
                        "io.trino.connector..",
                        "io.trino.execution..",
                        "io.trino.security..",
                        "io.lakecache.trino.engine.impl..")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.lakecache.trino.(*)..").should().beFreeOfCycles().check(CLASSES);
    }
}
