package org.bundlor.testing;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bson.Document;
import org.bson.types.MaxKey;
import org.bson.types.MinKey;
import org.jspecify.annotations.Nullable;

/**
 * Two shards behind one mongos, on loopback. The first is also the config server. The second is
 * each database's primary shard, so the root document and the other collections lie apart. The
 * balancer is off: ranges move when {@link Migrations} moves them.
 */
public final class ShardedCluster implements AutoCloseable {
  static final List<String> SHARDS = List.of("config", "second");
  private static @Nullable ShardedCluster shared;

  private final List<ReplicaSet> shards = new ArrayList<>();
  private final MongodProcess router;
  private final MongoClient client;

  private ShardedCluster(int secondaries, String cacheGiB) {
    List<MongodProcess> first = servers(1, "--configsvr", SHARDS.get(0), cacheGiB);
    List<MongodProcess> second = servers(1 + secondaries, "--shardsvr", SHARDS.get(1), cacheGiB);
    first.forEach(MongodProcess::awaitListening);
    shards.add(ReplicaSet.initiate(SHARDS.get(0), first, 1));
    router = new MongodProcess("--configdb", SHARDS.get(0) + "/" + first.get(0).address());
    second.forEach(MongodProcess::awaitListening);
    shards.add(ReplicaSet.initiate(SHARDS.get(1), second, 1));
    router.awaitListening();
    client = MongoClients.create(uri());
    admin(new Document("balancerStop", 1));
    admin(new Document("transitionFromDedicatedConfigServer", 1));
    admin(new Document("addShard", SHARDS.get(1) + "/" + second.get(0).address()));
  }

  /** Starts a cluster whose second shard has this many secondaries, which have no vote. */
  public static ShardedCluster start(int secondaries) {
    return new ShardedCluster(secondaries, "0.25");
  }

  /** Starts a cluster without secondaries, with this much cache on each shard. */
  public static ShardedCluster withCache(int gibibytes) {
    return new ShardedCluster(0, Integer.toString(gibibytes));
  }

  /** The cluster that the tests of this JVM share. It ends with the JVM. */
  public static synchronized ShardedCluster shared() {
    if (shared == null) {
      shared = start(0);
    }
    return shared;
  }

  /** The connection string of the router, without a database. */
  public String uri() {
    return "mongodb://" + router.address() + "/?connectTimeoutMS=10000";
  }

  public MongodProcess router() {
    return router;
  }

  public List<ReplicaSet> shards() {
    return List.copyOf(shards);
  }

  /** A new database, sharded as by {@link #shardByRange}. */
  public TestMongo fresh(String... bounds) {
    TestMongo mongo = TestMongo.on(uri());
    shardByRange(mongo.name(), List.of(bounds));
    return mongo;
  }

  /**
   * Shards {@code nodes} on {@code _id}. The ranges between these ids lie on each shard in turn.
   */
  public void shardByRange(String database, List<String> bounds) {
    shard(database, new Document("_id", 1));
    List<Object> edges = new ArrayList<>(bounds.stream().sorted().toList());
    edges.add(0, new MinKey());
    edges.add(new MaxKey());
    for (int i = 0; i + 1 < edges.size(); i += 2) {
      move(database, edges.get(i), edges.get(i + 1), SHARDS.get(0));
    }
  }

  /** Shards {@code nodes} on any key. */
  public void shard(String database, Document key) {
    admin(new Document("enableSharding", database).append("primaryShard", SHARDS.get(1)));
    admin(new Document("shardCollection", database + ".nodes").append("key", key));
  }

  /** Starts moving ranges of a database's {@code nodes}, which must be sharded by range. */
  public Migrations migrate(String database) {
    return new Migrations(this, client, database);
  }

  /** How many documents of {@code nodes} each shard stores, with those that it has given away. */
  public List<Long> storedPerShard(String database) {
    return shards.stream()
        .map(shard -> shard.members().get(0).run(database, new Document("count", "nodes")))
        .map(reply -> reply.get("n", Number.class).longValue())
        .toList();
  }

  /** Moves a range to the first shard, and does not wait until the second has deleted its copy. */
  public void moveToFirst(String database, String from, String to) {
    admin(moveRange(database, from, to, SHARDS.get(0)));
  }

  void move(String database, Object from, Object to, String shard) {
    admin(moveRange(database, from, to, shard).append("waitForDelete", true));
  }

  @Override
  public void close() {
    client.close();
    router.close();
    shards.forEach(ReplicaSet::close);
  }

  private void admin(Document command) {
    client.getDatabase("admin").runCommand(command);
  }

  private static Document moveRange(String database, Object from, Object to, String shard) {
    return new Document("moveRange", database + ".nodes")
        .append("min", new Document("_id", from))
        .append("max", new Document("_id", to))
        .append("toShard", shard);
  }

  private static List<MongodProcess> servers(int count, String role, String set, String cacheGiB) {
    String[] options = {
      role,
      "--replSet",
      set,
      "--oplogSize",
      "256",
      "--wiredTigerCacheSizeGB",
      cacheGiB,
      "--setParameter",
      "orphanCleanupDelaySecs=0"
    };
    return IntStream.range(0, count).mapToObj(i -> new MongodProcess(options)).toList();
  }
}
