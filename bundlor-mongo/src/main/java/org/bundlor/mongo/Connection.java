package org.bundlor.mongo;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.ReadConcern;
import com.mongodb.ReadPreference;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import com.mongodb.connection.ServerDescription;
import com.mongodb.event.ClusterDescriptionChangedEvent;
import com.mongodb.event.ClusterListener;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonMaximumSizeExceededException;
import org.bson.RawBsonDocument;
import org.bundlor.api.BundlorException;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client for one database, with the settings that the commit protocol depends on. */
final class Connection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);
  static final int UNAUTHORIZED = 13;

  /** A silent connection must fail well within a lease, or it would hold up every commit. */
  private static final int REPLY_SECONDS = 30;

  private static final BsonDocument HELLO = new BsonDocument("hello", new BsonInt32(1));

  private final MongoUri uri;
  private final MongoClient client;
  private final BsonDocument server;
  private final MongoDatabase database;
  private volatile boolean closed;

  private Connection(MongoUri uri, MongoClient client, String name, WriteConcern requested) {
    this.uri = uri;
    this.client = client;
    server = hello();
    boolean replicated = server.containsKey("setName") || isSharded();
    database = client.getDatabase(name).withWriteConcern(writeConcern(requested, replicated));
  }

  /** Connects, logs in and checks that the database may be read. It changes nothing. */
  static Connection open(MongoUri uri, Consumer<MongoClientSettings.Builder> more) {
    var contact = new FirstContact();
    ConnectionString parsed;
    MongoClientSettings settings;
    try {
      parsed = new ConnectionString(uri.forDriver());
      MongoClientSettings.Builder builder = MongoClientSettings.builder();
      more.accept(builder);
      settings =
          builder
              .applicationName("Bundlor")
              .applyToSocketSettings(socket -> socket.readTimeout(REPLY_SECONDS, SECONDS))
              .applyConnectionString(parsed)
              .applyToSslSettings(ssl -> uri.tls().ifPresent(tls -> ssl.enabled(true).context(tls)))
              .readPreference(ReadPreference.primary())
              .readConcern(ReadConcern.LOCAL)
              // A second attempt would skip a fence that the first had passed.
              .retryWrites(false)
              .applyToClusterSettings(cluster -> cluster.addClusterListener(contact))
              .build();
    } catch (IllegalArgumentException | MongoException e) {
      throw uri.rejected(e);
    }
    MongoClient client = MongoClients.create(settings);
    try {
      contact.await(uri, settings.getClusterSettings().getServerSelectionTimeout(MILLISECONDS));
      String name = Objects.requireNonNull(parsed.getDatabase());
      var connection = new Connection(uri, client, name, settings.getWriteConcern());
      connection.call(() -> connection.collection(Table.SETTINGS).find().first());
      if (connection.isSharded()) {
        Schema.checkShardKeys(connection);
      }
      return connection;
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  MongoDatabase database() {
    return database;
  }

  MongoDatabase database(String name) {
    return client.getDatabase(name);
  }

  MongoCollection<RawBsonDocument> collection(Table table) {
    return database.getCollection(table.storedName(), RawBsonDocument.class);
  }

  boolean isSharded() {
    return server.containsKey("msg");
  }

  boolean hasSecondaries() {
    var none = new BsonArray();
    return server.getArray("hosts", none).size() + server.getArray("passives", none).size() > 1;
  }

  int wireVersion() {
    return server.getNumber("maxWireVersion").intValue();
  }

  BsonDocument hello() {
    return call(() -> database("admin").runCommand(HELLO, BsonDocument.class));
  }

  String location() {
    return uri.toString();
  }

  /** Runs driver code, and puts its failures in the user's terms. */
  <T extends @Nullable Object> T call(Supplier<T> operation) {
    try {
      return operation.get();
    } catch (MongoSecurityException e) {
      throw e.getCause() instanceof MongoSocketException ? uri.unreachable(e) : uri.loginRefused(e);
    } catch (MongoSocketException | MongoTimeoutException e) {
      throw uri.unreachable(e);
    } catch (MongoException e) {
      throw e.getCode() == UNAUTHORIZED ? uri.forbidden(e) : failed(e.getMessage(), e);
    } catch (BsonMaximumSizeExceededException e) {
      throw failed(e.getMessage(), e);
    } catch (IllegalStateException | RejectedExecutionException e) {
      throw closed ? new StoreException("The store at " + uri + " is closed.", e) : e;
    }
  }

  StoreException failed(@Nullable String reason, @Nullable Throwable cause) {
    return new StoreException("MongoDB at %s failed: %s".formatted(uri, reason), cause);
  }

  @Override
  public void close() {
    closed = true;
    client.close();
  }

  private WriteConcern writeConcern(WriteConcern requested, boolean replicated) {
    if (!requested.isAcknowledged()) {
      throw new BundlorException(
          "Bundlor must learn the outcome of every write. Remove w=0 from the connection string.");
    }
    if (requested.getWObject() == null) {
      return replicated ? requested.withW("majority") : requested.withW(1);
    }
    if (replicated && requested.getWObject() instanceof Integer) {
      LOG.warn(
          "The connection string of {} sets w={}. Unless that is a majority, a failover can undo"
              + " saved commits. Remove it to write with w=majority.",
          uri,
          requested.getWObject());
    }
    return requested;
  }

  /**
   * Ends the wait for a server as soon as one has answered or all have failed. Left alone, the
   * driver would try a wrong address for as long as it allows for a failover.
   */
  private static final class FirstContact implements ClusterListener {
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

    @Override
    public void clusterDescriptionChanged(ClusterDescriptionChangedEvent event) {
      List<ServerDescription> servers = event.getNewDescription().getServerDescriptions();
      if (servers.stream().anyMatch(ServerDescription::isOk)) {
        answered.complete(true);
      } else if (!servers.isEmpty() && servers.stream().allMatch(s -> s.getException() != null)) {
        answered.completeExceptionally(servers.get(0).getException());
      }
    }

    void await(MongoUri uri, long timeoutMillis) {
      try {
        answered.orTimeout(timeoutMillis, MILLISECONDS).join();
      } catch (CompletionException e) {
        throw uri.unreachable(Objects.requireNonNullElse(e.getCause(), e));
      }
    }
  }
}
