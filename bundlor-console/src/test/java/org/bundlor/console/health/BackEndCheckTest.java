package org.bundlor.console.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.felix.hc.api.FormattingResultLog;
import org.apache.felix.hc.api.Result;
import org.apache.jackrabbit.oak.plugins.blob.datastore.DataStoreBlobStore;
import org.apache.jackrabbit.oak.plugins.blob.datastore.OakFileDataStore;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackEndCheckTest {
  @Test
  void aDataStoreWhoseFolderHasGoneIsCritical(@TempDir Path home) throws Exception {
    Path folder = home.resolve("binaries");
    var files = new OakFileDataStore();
    files.setPath(folder.toString());
    files.init(null);
    var blobs = new DataStoreBlobStore(files);
    blobs.setRepositoryId("ours");
    assertThat(statusOf(blobs)).isEqualTo(Result.Status.OK);

    Files.move(folder, home.resolve("elsewhere"));

    assertThat(statusOf(blobs)).isEqualTo(Result.Status.CRITICAL);
  }

  private static Result.Status statusOf(BlobStore blobs) {
    var log = new FormattingResultLog();
    BackEndCheck.examine(blobs, log);
    return log.getAggregateStatus();
  }
}
