package org.bundlor.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import org.bundlor.api.BundlorException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailuresTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb://user:s3@cret@host/oak",
        "mongodb://host/oak?proxyPassword=s3cret&tls=true",
        "mongodb://host/oak?authMechanismProperties=AWS_SESSION_TOKEN:s3cret"
      })
  void aQuotedConnectionStringLosesItsSecrets(String uri) {
    assertThat(Failures.describe(new BundlorException("Unmatched argument: '" + uri + "'")))
        .contains("host/oak")
        .doesNotContain("cret");
  }
}
