package org.bundlor.launcher;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.bundlor.api.BundlorException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreLocationTest {
  @Test
  void binariesDefaultToTheStoresOwnPlace() {
    assertThat(StoreLocation.parse("data", null).blobs()).isEqualTo(Path.of("data/blobs"));
    assertThat(StoreLocation.parse("MongoDB://127.0.0.1/oak", null).blobs()).isNull();
    assertThat(StoreLocation.parse("data", "other").blobs()).isEqualTo(Path.of("other"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "mongo://u:secret@host/db", "u:secret@host/db", "localhost:27017/db"})
  void aMistypedAddressIsNeitherAFolderNorEchoed(String store) {
    assertThatThrownBy(() -> StoreLocation.parse(store, null))
        .isInstanceOf(BundlorException.class)
        .hasMessageContaining("--store")
        .hasMessageNotContaining("secret");
  }
}
