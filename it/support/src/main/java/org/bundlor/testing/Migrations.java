package org.bundlor.testing;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.eq;
import static com.mongodb.client.model.Filters.gt;
import static com.mongodb.client.model.Filters.lte;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.awaitility.Awaitility.await;

import com.mongodb.MongoException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoDatabase;
import com.mongodb.client.model.Aggregates;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Keeps moving ranges of {@code nodes} to the other shard. Each begins at a random document. */
public final class Migrations implements AutoCloseable {
  private static final long PAUSE_MILLIS = 200;

  private final ShardedCluster cluster;
  private final MongoClient client;
  private final String database;
  private final ScheduledExecutorService mover = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger moves = new AtomicInteger();
  private volatile String lastFailure = "none";

  Migrations(ShardedCluster cluster, MongoClient client, String database) {
    this.cluster = cluster;
    this.client = client;
    this.database = database;
    var unused = mover.scheduleWithFixedDelay(this::tryToMove, 0, PAUSE_MILLIS, MILLISECONDS);
  }

  /** How many ranges have moved. */
  public int moves() {
    return moves.get();
  }

  /** Waits until that many ranges have moved since the start. */
  public void awaitMoves(int count) {
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(
            () -> {
              if (moves() < count) {
                throw new AssertionError(moves() + " ranges moved. Last failure: " + lastFailure);
              }
            });
  }

  /** Lets the move under way finish. */
  @Override
  public void close() {
    mover.shutdown();
    await("the last migration").atMost(2, MINUTES).until(mover::isTerminated);
  }

  /** A move fails while a shard is down, or has yet to delete its old copy of the range. */
  private void tryToMove() {
    try {
      client
          .getDatabase(database)
          .getCollection("nodes", BsonDocument.class)
          .aggregate(List.of(Aggregates.sample(1)))
          .forEach(document -> moveFrom(requireNonNull(document.get("_id"))));
    } catch (MongoException e) {
      lastFailure = e.toString();
    }
  }

  private void moveFrom(BsonValue id) {
    MongoDatabase config = client.getDatabase("config");
    BsonDocument nodes =
        config
            .getCollection("collections", BsonDocument.class)
            .find(eq(database + ".nodes"))
            .first();
    var key = new BsonDocument("_id", id);
    BsonDocument chunk =
        config
            .getCollection("chunks", BsonDocument.class)
            .find(
                and(eq("uuid", requireNonNull(nodes).get("uuid")), lte("min", key), gt("max", key)))
            .first();
    int owner = ShardedCluster.SHARDS.indexOf(requireNonNull(chunk).getString("shard").getValue());
    BsonValue end = requireNonNull(chunk.getDocument("max").get("_id"));
    cluster.move(database, id, end, ShardedCluster.SHARDS.get(1 - owner));
    moves.incrementAndGet();
  }
}
