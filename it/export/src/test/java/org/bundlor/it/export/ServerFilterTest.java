package org.bundlor.it.export;

import static org.assertj.core.api.Assertions.assertThat;

import com.mongodb.client.model.CreateCollectionOptions;
import com.mongodb.client.model.Filters;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.Document;
import org.bundlor.api.export.Plan;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.pipeline.export.ExportSettings;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.bundlor.testing.Trees;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the server itself says it examined, from the database's profiler. */
@Tag("mongo")
class ServerFilterTest {
  private static final int FOLDERS = 100;
  private static final int PER_FOLDER = 200;
  private static final int HIDDEN = 12_000;
  private static final int HASHED = 2;

  @AutoClose static TestMongo mongo;
  static String checkpoint;

  @AutoClose final Exports exports = new Exports(mongo.uri());
  @TempDir Path out;

  private record Work(long documents, long keys, long returned) {}

  @BeforeAll
  static void write() {
    mongo = TestMongo.fresh();
    DocumentNodeStore oak = OakStores.open(mongo.uri());
    OakStores.commit(
        oak,
        root -> {
          for (int i = 0; i < FOLDERS * PER_FOLDER; i++) {
            Trees.create(root, "/content/f%d/s%d/n%d".formatted(i / PER_FOLDER, i % 2, i));
          }
          for (int i = 0; i < HIDDEN; i++) {
            Trees.create(root, "/oak:index/x/:index/n" + i);
          }
          Trees.create(root, "/content/f1" + WornRepository.LONG);
          Trees.create(root, "/content/f2" + WornRepository.LONG);
        });
    checkpoint = oak.checkpoint(Exports.DAY);
    oak.dispose();
    assertThat(mongo.collection("nodes").countDocuments(Filters.exists("_path"))).isEqualTo(HASHED);
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void anIncludeOfOnePercentCostsAboutThat(Plan plan) {
    for (List<String> excludes : List.of(List.<String>of(), List.of("/content/f1/s0"))) {
      Work work = export(plan, PathScope.of(List.of("/content/f1"), excludes));
      int needed = Exports.paths(out).size();
      assertThat(needed).isBetween(PER_FOLDER / (1 + excludes.size()), PER_FOLDER + 10);
      assertThat(work.documents()).isBetween((long) needed, Math.round(needed * 1.2));
      if (plan == Plan.ID) {
        assertThat(work.keys()).isLessThan(4L * needed);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(Plan.class)
  void hiddenContentIsNeitherFetchedNorSent(Plan plan) {
    Work work = export(plan, PathScope.ALL);
    int needed = Exports.paths(out).size();
    assertThat(needed).isGreaterThan(FOLDERS * PER_FOLDER);
    assertThat(work.documents()).isBetween((long) needed, needed + HIDDEN / 20L);
    assertThat(work.returned()).isBetween((long) needed, needed + HIDDEN / 20L);
    if (plan == Plan.ID) {
      assertThat(work.keys()).isLessThan(needed + HIDDEN / 20L);
    }
  }

  private Work export(Plan plan, PathScope scope) {
    mongo.collection("system.profile").drop();
    mongo
        .database()
        .createCollection(
            "system.profile", new CreateCollectionOptions().capped(true).sizeInBytes(16 << 20));
    mongo.database().runCommand(new Document("profile", 2));
    exports.settings = ExportSettings.defaults();
    exports.run(Exports.request(out, checkpoint).withPlan(plan).withScope(scope));
    mongo.database().runCommand(new Document("profile", 0));
    List<BsonDocument> operations =
        mongo
            .collection("system.profile")
            .find(Filters.eq("ns", mongo.name() + ".nodes"))
            .into(new ArrayList<>());
    return new Work(
        sum(operations, "docsExamined"),
        sum(operations, "keysExamined"),
        sum(operations, "nreturned"));
  }

  private static long sum(List<BsonDocument> operations, String field) {
    return operations.stream()
        .mapToLong(op -> op.getNumber(field, new BsonInt32(0)).longValue())
        .sum();
  }
}
