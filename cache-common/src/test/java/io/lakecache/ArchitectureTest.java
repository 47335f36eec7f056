package io.lakecache;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter().importPath("target/classes");

    @Test
    void noEnginesTypeIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.trino..",
                        "io.airlift..",
                        "org.apache.spark..",
                        "org.apache.hadoop..",
                        "io.delta..",
                        "scala..")
                .check(CLASSES);
    }

    @Test
    void alluxioStaysInTheStore() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.lakecache.store")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("alluxio..")
                .check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.lakecache.(*)..").should().beFreeOfCycles().check(CLASSES);
    }
}
