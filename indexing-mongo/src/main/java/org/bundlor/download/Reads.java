package org.bundlor.download;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.MongoSocketReadTimeoutException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.client.ClientSession;
import com.mongodb.client.FindIterable;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.bson.BsonDocument;
import org.bson.BsonTimestamp;
import org.bson.RawBsonDocument;
import org.bson.codecs.configuration.CodecRegistries;
import org.bson.conversions.Bson;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.Table;
import org.bundlor.format.Ids;
import org.jspecify.annotations.Nullable;

/**
 * How one download reads: from a secondary if there is one, at majority, and with retries.
 *
 * <p>All its sessions share one clock, which starts at the primary's and moves on with every reply.
 * A member answers only once it has reached that time. So no read is short of the checkpoint, and a
 * scan that resumes on another member never sees an older state than it has already seen.
 */
final class Reads implements AutoCloseable {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** How many times the patience with a lagging secondary passes before one is tried again. */
  private static final int PRIMARY_SPELL = 10;

  /** A connection that is silent for this long is dead. */
  private static final int SILENCE_MINUTES = 10;

  /** Waiting out a silence uses up the patience with an outage, so that starts anew. */
  private static final RetryPolicy<Object> AFTER_SILENCE =
      RetryPolicy.builder().handle(MongoSocketReadTimeoutException.class).withMaxRetries(3).build();

  private final MongoUri uri;
  private final MongoDownloader.Patience patience;
  private final Progress progress;
  private final MongoClient client;
  private final MongoDatabase database;
  private final RetryPolicy<Object> retries;
  private volatile long avoidSecondariesUntil = System.nanoTime();

  private @Nullable BsonTimestamp operationTime;
  private @Nullable BsonDocument clusterTime;

  private Reads(MongoUri uri, MongoDownloader.Patience patience, Progress progress) {
    this.uri = uri;
    this.patience = patience;
    this.progress = progress;
    this.retries =
        RetryPolicy.builder()
            .handleIf(Faults::passes)
            .withMaxRetries(-1)
            .withMaxDuration(patience.outage())
            .withBackoff(FIRST_PAUSE, LONGEST_PAUSE)
            .onRetry(
                attempt ->
                    progress.note(
                        "MongoDB failed (%s); trying again"
                            .formatted(Faults.summary(attempt.getLastException()))))
            .build();
    this.client = MongoClients.create(settings(uri));
    this.database =
        client
            .getDatabase(uri.database())
            .withCodecRegistry(
                CodecRegistries.fromRegistries(
                    CodecRegistries.fromCodecs(new SingleCopyCodec()), client.getCodecRegistry()));
  }

  static Reads open(MongoUri uri, MongoDownloader.Patience patience, Progress progress) {
    Reads reads = new Reads(uri, patience, progress);
    try {
      reads.startClock();
      return reads;
    } catch (RuntimeException e) {
      reads.close();
      throw e;
    }
  }

  private static MongoClientSettings settings(MongoUri uri) {
    try {
      return MongoClientSettings.builder()
          .applicationName("Bundlor export")
          .readPreference(ReadPreference.secondaryPreferred())
          .applyToSocketSettings(socket -> socket.readTimeout(SILENCE_MINUTES, MINUTES))
          .applyConnectionString(new ConnectionString(uri.forDriver()))
          .applyToSslSettings(ssl -> uri.tls().ifPresent(tls -> ssl.enabled(true).context(tls)))
          .readConcern(ReadConcern.MAJORITY)
          .build();
    } catch (IllegalArgumentException | MongoException e) {
      throw uri.rejected(e);
    }
  }

  /** Takes the primary's time, and waits until a majority has it, so that no later read need. */
  private void startClock() {
    MongoCollection<RawBsonDocument> nodes =
        database
            .getCollection(Table.NODES.storedName(), RawBsonDocument.class)
            .withReadPreference(ReadPreference.primary());
    Bson root = Queries.id(Ids.ROOT);
    // No retries yet: a server that is not there at the start is more likely a wrong address.
    try (ClientSession session = session()) {
      nodes.withReadConcern(ReadConcern.LOCAL).find(session, root).projection(Queries.ID).first();
      if (session.getOperationTime() != null) {
        // The root's shard may not have heard of commits that Oak has yet to publish. The shard
        // that stored the checkpoint has.
        database
            .getCollection(Table.SETTINGS.storedName())
            .withReadPreference(ReadPreference.primary())
            .withReadConcern(ReadConcern.LOCAL)
            .find(session)
            .projection(Queries.ID)
            .first();
        nodes
            .find(session, root)
            .projection(Queries.ID)
            .maxTime(patience.outage().toMillis(), MILLISECONDS)
            .first();
      }
      advanceClock(session);
    } catch (MongoException e) {
      throw Faults.explain(uri, e);
    }
  }

  /** Runs something that is safe to repeat until it succeeds or patience ends. */
  <T extends @Nullable Object> T retrying(Supplier<T> attempt) {
    try {
      return Failsafe.with(AFTER_SILENCE).get(() -> Failsafe.with(retries).get(attempt::get));
    } catch (MongoException e) {
      throw Faults.explain(uri, e);
    } catch (FailsafeException e) {
      throw new BundlorException("The download was interrupted.", e);
    }
  }

  /** A read that is over when it returns, with retries. */
  <T extends @Nullable Object> T read(Table table, Function<Target, T> read) {
    return retrying(
        () -> {
          try (ClientSession session = session()) {
            return begin(session, table, read);
          }
        });
  }

  /** Where a read goes, and how long the server may take over it: 0 for as long as it needs. */
  record Target(ClientSession session, MongoCollection<RawBsonDocument> collection, long millis) {
    FindIterable<RawBsonDocument> find(Bson filter) {
      return collection.find(session, filter).maxTime(millis, MILLISECONDS);
    }
  }

  /** One attempt at a read, or at opening a cursor. If it times out, the next go to the primary. */
  <T extends @Nullable Object> T begin(
      ClientSession session, Table table, Function<Target, T> read) {
    MongoCollection<RawBsonDocument> collection =
        database.getCollection(table.storedName(), RawBsonDocument.class);
    boolean mayLag =
        session.getOperationTime() != null
            && collection.getReadPreference().isSecondaryOk()
            && System.nanoTime() - avoidSecondariesUntil >= 0;
    try {
      T result =
          read.apply(
              mayLag
                  ? new Target(session, collection, patience.lag().toMillis())
                  : new Target(
                      session, collection.withReadPreference(ReadPreference.primary()), 0));
      advanceClock(session);
      return result;
    } catch (MongoExecutionTimeoutException e) {
      progress.note("A secondary is behind or too slow; reading from the primary for a while");
      avoidSecondariesUntil = System.nanoTime() + patience.lag().toNanos() * PRIMARY_SPELL;
      throw e;
    }
  }

  /** A causally consistent session at the shared time. */
  ClientSession session() {
    ClientSession session = client.startSession();
    synchronized (this) {
      if (operationTime != null) {
        session.advanceClusterTime(clusterTime);
        session.advanceOperationTime(operationTime);
      }
    }
    return session;
  }

  /** A standalone server tells no time, and needs none. */
  synchronized void advanceClock(ClientSession session) {
    BsonTimestamp time = session.getOperationTime();
    if (time != null && (operationTime == null || time.compareTo(operationTime) > 0)) {
      operationTime = time;
      clusterTime = session.getClusterTime();
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
