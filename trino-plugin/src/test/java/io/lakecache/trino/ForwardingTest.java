package io.lakecache.trino;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Fails when Trino's SPI gains a method that a wrapper would answer with the interface's default. */
class ForwardingTest {
    @ParameterizedTest
    @CsvSource({
        "CachingConnector, Connector",
        "scan.CachingSplitManager, ConnectorSplitManager",
        "scan.CachingSplitSource, ConnectorSplitSource",
        "scan.CachingSplit, ConnectorSplit",
        "scan.CachingPageSourceProvider, ConnectorPageSourceProvider",
        "scan.ForwardingPageSource, ConnectorPageSource",
        "scan.UnwrappingPartitioningProvider, ConnectorNodePartitioningProvider"
    })
    void everyMethodIsOverridden(String wrapper, String spi) throws ReflectiveOperationException {
        Class<?> implementation = Class.forName("io.lakecache.trino." + wrapper);
        for (Method method : Class.forName("io.trino.spi.connector." + spi).getMethods()) {
            if (!Modifier.isStatic(method.getModifiers())) {
                assertThat(implementation
                                .getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass()
                                .getName())
                        .as("%s", method)
                        .startsWith("io.lakecache.");
            }
        }
    }
}
