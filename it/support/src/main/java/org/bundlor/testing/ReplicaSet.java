package org.bundlor.testing;

import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bson.Document;

/** A replica set of one test's own, which elects quickly. See {@link MongodProcess#replicaSet}. */
public final class ReplicaSet implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final String name;
  private final List<MongodProcess> members;

  private ReplicaSet(String name, List<MongodProcess> members) {
    this.name = name;
    this.members = members;
  }

  /** Only the first members vote, and count towards a majority. */
  static ReplicaSet initiate(String name, List<MongodProcess> members, int voters) {
    List<Document> hosts =
        IntStream.range(0, members.size())
            .mapToObj(
                i ->
                    new Document("_id", i)
                        .append("host", members.get(i).address())
                        .append("votes", i < voters ? 1 : 0)
                        .append("priority", i < voters ? 1 : 0))
            .toList();
    var timing = new Document("electionTimeoutMillis", 3000).append("heartbeatIntervalMillis", 500);
    var config = new Document("_id", name).append("members", hosts).append("settings", timing);
    members.get(0).run("admin", new Document("replSetInitiate", config));
    var set = new ReplicaSet(name, members);
    set.awaitHealthy();
    return set;
  }

  /** The connection string of the whole set, without a database. */
  public String uri() {
    return members.stream()
        .map(MongodProcess::address)
        .collect(joining(",", "mongodb://", "/?replicaSet=" + name));
  }

  public List<MongodProcess> members() {
    return members;
  }

  /** The primary, waiting for an election if there is none. */
  public MongodProcess primary() {
    return await("a primary")
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .ignoreExceptions()
        .until(() -> inRole("isWritablePrimary").stream().findAny(), Optional::isPresent)
        .orElseThrow();
  }

  /** The members that are secondaries now. */
  public List<MongodProcess> secondaries() {
    return inRole("secondary");
  }

  /** Makes the primary step down at once, whether or not a secondary has caught up. */
  public void stepDown() {
    primary().admin("{replSetStepDown: 5, secondaryCatchUpPeriodSecs: 0, force: true}");
  }

  /** Waits until one member is primary and all others are secondaries. */
  public void awaitHealthy() {
    await("a healthy replica set")
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(250))
        .ignoreExceptions()
        .until(
            () ->
                inRole("isWritablePrimary").size() == 1
                    && secondaries().size() == members.size() - 1);
  }

  private List<MongodProcess> inRole(String role) {
    return members.stream()
        .filter(member -> member.isRunning() && member.admin("{hello: 1}").getBoolean(role, false))
        .toList();
  }

  @Override
  public void close() {
    members.forEach(MongodProcess::close);
  }
}
