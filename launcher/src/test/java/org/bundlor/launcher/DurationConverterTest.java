package org.bundlor.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class DurationConverterTest {
  @ParameterizedTest
  @CsvSource({"0,0", "0s,0", "90s,90", "30m,1800", "24H,86400", "1d 12h,129600", "pt1h,3600"})
  void readsWhatPeopleType(String typed, long seconds) {
    assertThat(new DurationConverter().convert(typed)).isEqualTo(Duration.ofSeconds(seconds));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "24", "-1h", "PT-1H", "1.5h", "1w", "99999999999999999999d"})
  void refusesWhatCouldMeanSomethingElse(String typed) {
    assertThatThrownBy(() -> new DurationConverter().convert(typed))
        .isInstanceOf(TypeConversionException.class)
        .hasMessageContaining("'" + typed + "'");
  }
}
