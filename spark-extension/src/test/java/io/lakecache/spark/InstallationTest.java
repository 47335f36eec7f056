package io.lakecache.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.iceberg.CachingFileIO;
import java.lang.reflect.Method;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallationTest {
    @Test
    void anotherSparkVersionIsNamed() {
        assertThatThrownBy(() -> Installation.checkVersion("4.10.0"))
                .hasMessage("This Lakecache jar is for Spark 4.1, and this is Spark 4.10.0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nosuch", "file"})
    void aSchemeThatCannotBeCachedIsNamed(String scheme) {
        assertThatThrownBy(() -> FileSystems.install(new Configuration(), List.of(scheme)))
                .hasMessageContaining("spark.lakecache.blockCache.schemes")
                .hasMessageContaining(scheme);
    }

    @Test
    void theFileIoWrapperForwardsEveryMethodThatIcebergsOwnImplement() throws NoSuchMethodException {
        for (Class<?> type : org.apache.iceberg.aws.s3.S3FileIO.class.getInterfaces()) {
            for (Method method :
                    type.getPackageName().equals("org.apache.iceberg.io") ? type.getMethods() : new Method[0]) {
                if (!org.apache.iceberg.aws.s3.S3FileIO.class
                                .getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass()
                                .isInterface()
                        && !method.getName().equals("getCredential")) {
                    assertThat(CachingFileIO.class
                                    .getMethod(method.getName(), method.getParameterTypes())
                                    .getDeclaringClass())
                            .as("%s", method)
                            .isEqualTo(CachingFileIO.class);
                }
            }
        }
    }
}
