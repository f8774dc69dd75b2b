package org.bundlor.it.soak;

import static com.mongodb.client.model.Filters.exists;
import static com.mongodb.client.model.Filters.regex;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.Progress;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.checkpoint.StoredCheckpoints;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;
import org.bundlor.it.Storage;
import org.bundlor.it.Stores;
import org.bundlor.it.soak.WriterProcess.Job;
import org.bundlor.pipeline.export.PipelinedExporter;
import org.bundlor.pipeline.source.StoreSource;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A member is killed, and another one finishes what it left. */
@Tag("mongo")
class RecoveryTest {
  @AutoClose final TestMongo mongo = TestMongo.fresh();
  final Ledger ledger = new Ledger("run");

  @ParameterizedTest(name = "{1} recovers {0}")
  @CsvSource({"OAK, BUNDLOR", "BUNDLOR, OAK", "BUNDLOR, BUNDLOR", "OAK, OAK"})
  void aRunningMemberRecoversAKilledOne(Kind killed, Kind survivor) throws Exception {
    try (Member member = Member.open(survivor, mongo.uri())) {
      int clusterId;
      try (var writer = new WriterProcess(Job.of(mongo.uri(), ledger, 4).by(killed), ledger)) {
        clusterId = writer.awaitReady();
        writer.awaitCommits(100);
        // Fills the survivor's caches with documents that are about to change.
        Trees.count(member.root());
      }
      Aftermath.endLease(mongo, clusterId);
      Aftermath.awaitRecovery(mongo, clusterId, member);

      try (Member heir = Member.open(survivor, mongo.uri())) {
        assertThat(heir.id()).isEqualTo(clusterId);
        member.catchUpWith(heir);
      }
      NodeState run = member.root().getChildNode(ledger.run());
      Trees.assertSame(ledger.expected(run), run);
    }
    Aftermath.verify(mongo.uri(), List.of(ledger));
  }

  @Test
  void aLargeSaveThatWasKilledOnItsBranchNeverShows(@TempDir Path directory) throws Exception {
    int clusterId;
    try (var writer = new WriterProcess(Job.of(mongo.uri(), ledger, 0), ledger)) {
      clusterId = writer.awaitReady();
      writer.ask("huge");
    }
    assertThat(mongo.collection("nodes").countDocuments(regex("_id", "/huge"))).isEqualTo(3);
    assertThat(mongo.collection("nodes").countDocuments(exists("huge"))).isEqualTo(1);
    Aftermath.endLease(mongo, clusterId);

    for (Kind kind : List.of(Kind.BUNDLOR, Kind.OAK)) {
      try (Member restarted = Member.open(kind, mongo.uri())) {
        assertThat(restarted.id()).isEqualTo(clusterId);
        restarted.commit(root -> root.setProperty("by", kind.name()));
        restarted.runBackgroundWork();

        assertThat(restarted.root().getChildNodeNames()).contains("later").doesNotContain("huge");
        assertThat(restarted.root().hasProperty("huge")).isFalse();
      }
    }
    assertThat(export(directory)).contains("/later|").doesNotContain("huge");
    Stores.assertSound(mongo.uri());
  }

  private String export(Path directory) throws IOException {
    try (Storage storage = Storage.open(mongo.uri())) {
      DocumentStore store = storage.documents();
      new PipelinedExporter(new StoreSource(store), new StoredCheckpoints(store))
          .export(ExportRequest.to(directory).withCompression(Compression.NONE), Progress.NONE);
    }
    return Files.readString(directory.resolve("store-sorted.json"));
  }
}
