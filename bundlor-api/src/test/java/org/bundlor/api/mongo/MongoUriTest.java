package org.bundlor.api.mongo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.bundlor.api.BundlorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MongoUriTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          mongodb://db.example/oak                         | mongodb://db.example/oak
          mongodb://ann:s%40cret@a:1,b:2/oak?replicaSet=x  | mongodb://a:1,b:2/oak
          MongoDB+SRV://ann:secret@db.example/oak          | mongodb+srv://db.example/oak
          mongodb://[::1]:27017/oak?proxyPassword=secret   | mongodb://[::1]:27017/oak
          mongodb://ann:secret@db_1/oak?appName=@ann@      | mongodb://db_1/oak
          """)
  void showsOnlyServersAndDatabase(String text, String shown) {
    assertThat(MongoUri.isMeant(text)).isTrue();
    assertThat(MongoUri.parse(" " + text + "\n")).hasToString(shown);
    assertThat(MongoUri.parse(text).withSecrets())
        .isEqualToIgnoringCase(text)
        .startsWith("mongodb");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb://ann:sec/ret@host/oak",
        "mongodb://ann:sec@ret@host/oak",
        "mongodb://ann:sec:ret@host/oak",
        "mongodb://ann:sec%ret@host/oak",
        "mongodb://ann:12/sec?ret@host/oak",
        "mongodb://ann:secret/oak",
        "mongo://ann:secret@host/oak",
        ""
      })
  void refusesAMalformedStringWithoutQuotingIt(String text) {
    assertThatThrownBy(() -> MongoUri.parse(text))
        .isInstanceOf(BundlorException.class)
        .hasMessageContaining("percent-encode")
        .hasMessageNotContaining("sec")
        .hasNoCause();
  }

  @ParameterizedTest
  @ValueSource(strings = {"mongodb://host", "mongodb://ann:secret@host/", "mongodb://host/?w=1"})
  void refusesAStringWithoutADatabase(String text) {
    assertThatThrownBy(() -> MongoUri.parse(text)).hasMessageContaining("names no database");
  }

  @Test
  void hidesSecretsThatTheDriverQuotes() {
    String text = "mongodb://ann:secret@host/oak?authMechanismProperties=secretToken";
    var refusal = new IllegalArgumentException("'secretToken' is no pair in " + text);

    assertThat(MongoUri.parse(text).rejected(refusal))
        .hasMessageContaining("is no pair")
        .hasMessageNotContaining("secret")
        .hasNoCause();
  }
}
