package org.bundlor.it.fuzz;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class FuzzerTest {
  @Test
  void findsAnErrorThatIsNoRefusal() {
    Fuzzer fuzzer = Fuzzer.ofText(e -> false, Long::parseLong);
    assertThatThrownBy(() -> fuzzer.mutate(20, "12")).hasMessageContaining("NumberFormatException");
  }

  @Test
  void findsAParserThatTrustsALength() {
    Fuzzer fuzzer =
        Fuzzer.ofText(
            e -> true, length -> Arrays.fill(new byte[Integer.parseInt(length)], (byte) 1));
    assertThatThrownBy(() -> fuzzer.feed("30000000")).hasMessageContaining("Too much memory");
  }
}
