package org.bundlor.it.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import com.mongodb.client.model.Updates;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.jackrabbit.oak.plugins.document.mongo.MongoBlobStore;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.blob.GarbageCollectableBlobStore;
import org.bson.BsonDocument;
import org.bundlor.mongo.MongoDocumentStore;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("mongo")
class MongoBlobStoreTest {
  private static final int BLOCK = 2_096_128;

  @AutoClose final TestMongo mongo = TestMongo.fresh();
  @AutoClose final MongoDocumentStore store = MongoDocumentStore.open(mongo.uri());
  final GarbageCollectableBlobStore blobs = store.blobStore();

  @Test
  void idsAndBlocksAreOaks() throws IOException {
    try (TestMongo oaksDatabase = TestMongo.fresh();
        MongoDocumentStore onOaksDatabase = MongoDocumentStore.open(oaksDatabase.uri())) {
      var oak = new MongoBlobStore(oaksDatabase.database());
      var oakOnOurs = new MongoBlobStore(mongo.database());
      // The last size ends in an inlined piece that makes the id itself too long to inline.
      for (int size : new int[] {0, 2, 4095, 4096, BLOCK, BLOCK + 1, 2 * BLOCK + 4090}) {
        String id = write(blobs, size);

        assertThat(id).isEqualTo(write(oak, size));
        assertThat(blobs.getBlobLength(id)).isEqualTo(size);
        assertThat(read(oakOnOurs, id)).isEqualTo(content(size));
        assertThat(read(onOaksDatabase.blobStore(), id)).isEqualTo(content(size));
      }
      assertThat(blocks(mongo)).containsExactlyInAnyOrderElementsOf(blocks(oaksDatabase));
      assertThat(mongo.collection("blobs").find().first().get("lastMod").isInt64()).isTrue();
    }
  }

  @Test
  void onlyBlocksUnusedSinceTheGivenTimeAreListedAndDeleted() throws Exception {
    String old = write(blobs, 5000);
    String storedAgain = write(blobs, 6000);
    age();
    List<String> candidates = new ArrayList<>();
    blobs.getAllChunkIds(2000).forEachRemaining(candidates::add);
    write(blobs, 6000);

    assertThat(candidates).hasSize(2);
    assertThat(blobs.countDeleteChunks(candidates, 2000)).isEqualTo(1);
    assertThat(blobs.getAllChunkIds(2000)).isExhausted();
    assertThat(blobs.getAllChunkIds(0))
        .toIterable()
        .containsExactly(blobs.resolveChunks(storedAgain).next());
    assertThatThrownBy(() -> read(blobs, old))
        .isInstanceOf(IOException.class)
        .hasStackTraceContaining("not in the blobs collection");
  }

  @Test
  void aSweepKeepsWhatWasMarked() throws IOException {
    write(blobs, 5000);
    String kept = write(blobs, 6000);
    age();
    blobs.clearInUse();
    blobs.startMark();
    blobs.getBlobLength(kept);

    assertThat(blobs.sweep()).isEqualTo(1);
    assertThat(read(blobs, kept)).isEqualTo(content(6000));
  }

  private void age() {
    mongo.collection("blobs").updateMany(Filters.empty(), Updates.set("lastMod", 1000L));
  }

  private static List<BsonDocument> blocks(TestMongo database) {
    return database
        .collection("blobs")
        .find()
        .projection(Projections.exclude("lastMod"))
        .into(new ArrayList<>());
  }

  private static String write(BlobStore store, int size) throws IOException {
    return store.writeBlob(new ByteArrayInputStream(content(size)));
  }

  private static byte[] read(BlobStore store, String id) throws IOException {
    try (InputStream in = store.getInputStream(id)) {
      return in.readAllBytes();
    }
  }

  private static byte[] content(int size) {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    return content;
  }
}
