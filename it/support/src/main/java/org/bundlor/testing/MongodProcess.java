package org.bundlor.testing;

import static org.awaitility.Awaitility.await;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.bson.Document;

/**
 * A MongoDB server of one test's own, on a free loopback port, with test commands enabled. It runs
 * the binary that {@code BUNDLOR_TEST_MONGOD} names. Closing ends it and deletes its data.
 */
public final class MongodProcess implements AutoCloseable {
  private static final String ADMIN = "test-admin";

  private final int port = freePort();
  private final List<String> options;
  private final Path directory;
  private final Thread exitHook = new Thread(this::discard);
  private volatile Process process;
  private String credentials = "";

  /** Starts a server, or with {@code --configdb} a router, and does not wait for it. */
  MongodProcess(String... options) {
    this.options = List.of(options);
    try {
      directory = Files.createTempDirectory("mongod");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    launch();
    Runtime.getRuntime().addShutdownHook(exitHook);
  }

  /** Starts a standalone server, with any further command line options. */
  public static MongodProcess standalone(String... options) {
    var server = new MongodProcess(options);
    server.awaitListening();
    return server;
  }

  /** Starts a server that requires a login. {@link #uri()} logs in as its administrator. */
  public static MongodProcess withAuth(String... options) {
    MongodProcess server = standalone(ArrayUtils.add(options, "--auth"));
    server.createUser("admin", ADMIN, ADMIN, "root");
    server.credentials = ADMIN + ":" + ADMIN + "@";
    return server;
  }

  /** Starts a replica set and waits until it has a primary and all others are secondaries. */
  public static ReplicaSet replicaSet(int members) {
    List<MongodProcess> servers =
        IntStream.range(0, members)
            .mapToObj(i -> new MongodProcess("--replSet", "test", "--oplogSize", "256"))
            .toList();
    servers.forEach(MongodProcess::awaitListening);
    return ReplicaSet.initiate("test", servers, members);
  }

  /** A loopback port on which nothing listens. */
  public static int freePort() {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Host and port. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  /** The connection string of this one server, without a database. */
  public String uri() {
    return "mongodb://%s%s/?directConnection=true%s"
        .formatted(credentials, address(), credentials.isEmpty() ? "" : "&authSource=admin");
  }

  /** Adds a user to a database, with one built-in role such as {@code read}. */
  public void createUser(String database, String user, String password, String role) {
    run(
        database,
        new Document("createUser", user).append("pwd", password).append("roles", List.of(role)));
  }

  /** Runs an administrative command, given as JSON. */
  public Document admin(String command) {
    return run("admin", Document.parse(command));
  }

  Document run(String database, Document command) {
    try (MongoClient client = MongoClients.create(uri())) {
      return client.getDatabase(database).runCommand(command);
    }
  }

  public boolean isRunning() {
    return process.isAlive();
  }

  /** Ends the server as {@code kill -9} does. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Starts the server again on its port and data, killing it first if it still runs. */
  public void restart() {
    kill();
    launch();
    awaitListening();
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(exitHook);
    discard();
  }

  private void discard() {
    kill();
    FileUtils.deleteQuietly(directory.toFile());
  }

  private void launch() {
    var command = new ArrayList<String>();
    Path mongod = Path.of(TestMongo.requiredVariable("BUNDLOR_TEST_MONGOD"));
    if (options.contains("--configdb")) {
      command.add(mongod.resolveSibling("mongos").toString());
    } else {
      command.addAll(List.of(mongod.toString(), "--dbpath", directory.toString()));
      if (!options.contains("--wiredTigerCacheSizeGB")) {
        command.addAll(List.of("--wiredTigerCacheSizeGB", "0.25"));
      }
    }
    command.addAll(List.of("--port", Integer.toString(port)));
    command.addAll(List.of("--bind_ip", "127.0.0.1", "--nounixsocket", "--quiet"));
    command.addAll(List.of("--setParameter", "enableTestCommands=1"));
    command.addAll(List.of("--setParameter", "diagnosticDataCollectionEnabled=false"));
    command.addAll(options);
    try {
      process =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(log().toFile())
              .start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void awaitListening() {
    await("mongod on " + address())
        .atMost(Duration.ofMinutes(2))
        .until(
            () -> {
              String output = Files.readString(log());
              if (!process.isAlive()) {
                throw new IllegalStateException("mongod ended while starting:\n" + output);
              }
              return output.contains("Waiting for connections");
            });
  }

  private Path log() {
    return directory.resolve("mongod.log");
  }
}
