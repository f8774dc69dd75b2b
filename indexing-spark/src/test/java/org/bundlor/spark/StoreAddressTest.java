package org.bundlor.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreAddressTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb://user:secret@db/oak",
        "--store=MongoDB+srv://user:unescaped/secret@db/oak",
        "mongodb://db/oak?tls=true&proxyPassword=secret",
        "mongodb://db/oak?authMechanismProperties=AWS_SESSION_TOKEN:secret",
        "s3a://key:secret@bucket/export",
        "s3a://key:secret/with+slash@bucket/export"
      })
  void aPasswordIsFoundWhereverAnAddressCanHoldOne(String argument) {
    assertThat(StoreAddress.holdsPassword(argument)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mongodb://db1:27017,db2:27017/oak?replicaSet=rs",
        "mongodb://exporter@db:27017/oak?authMechanism=GSSAPI",
        "abfs://container@account/export",
        "hdfs://namenode:8020/home/ann@example.org/export",
        "/content/forms/password"
      })
  void otherArgumentsPass(String argument) {
    assertThat(StoreAddress.holdsPassword(argument)).isFalse();
  }
}
