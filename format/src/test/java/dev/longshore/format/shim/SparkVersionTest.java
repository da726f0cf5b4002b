package dev.longshore.format.shim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkVersionTest {
  @ParameterizedTest
  @ValueSource(strings = {"3.5.0", "3.5.6-amzn-1", "4.0.0-preview2", "4.3.1"})
  void isSupportedAcceptsTestedVersions(String version) {
    assertThat(SparkVersion.parse(version).isSupported()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.4.8", "3.4.4", "4.4.0", "4.10.0", "5.0.0", "unknown"})
  void requireSupportedRejectsOtherVersions(String version) {
    assertThatThrownBy(SparkVersion.parse(version)::requireSupported)
        .hasMessageContainingAll("[CF_UNSUPPORTED_SPARK_VERSION]", "3.5 to 4.3");
  }
}
