package org.bundlor.mongo;

import static java.util.stream.Collectors.partitioningBy;

import com.mongodb.client.model.Filters;
import com.mongodb.client.model.Projections;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.apache.jackrabbit.oak.commons.collections.ListUtils;
import org.bundlor.api.store.Table;
import org.bundlor.format.Fields;
import org.bundlor.format.Write;
import org.bundlor.mongo.WriteCommands.Outcome;

/** Cuts a batch of writes into the commands that suit the server. */
final class Batches implements AutoCloseable {
  private static final int LANES_TO_REPLICA_SET = 8;
  private static final int LANES_TO_ONE_SERVER = 2;

  /** On one server, fewer writes do not repay a command of their own. */
  private static final int MIN_WRITES_IN_LANE = 4;

  private final Connection connection;
  private final WriteCommands commands;
  private final ExecutorService lanes = Executors.newCachedThreadPool(Batches::laneThread);

  Batches(Connection connection) {
    this.connection = connection;
    commands = new WriteCommands(connection);
  }

  int writeInOrder(Table table, List<Write> writes, long deadline) {
    int applied = 0;
    while (applied < writes.size()) {
      // A delete that misses stops no command, and through mongos a missed majority stops none.
      boolean alone = connection.isSharded() || WriteCommands.isDelete(writes.get(applied));
      List<Write> next = writes.subList(applied, alone ? applied + 1 : writes.size());
      Outcome outcome = commands.send(table, next, true, deadline);
      if (outcome.missedDeletes() > 0 || !outcome.refused().isEmpty()) {
        return applied + Math.max(0, outcome.refused().nextSetBit(0));
      }
      applied += outcome.sent();
    }
    return applied;
  }

  BitSet writeEach(Table table, List<Write> writes, long deadline) {
    Map<Boolean, List<Write>> deleting =
        writes.stream().collect(partitioningBy(WriteCommands::isDelete));
    List<Write> changes = deleting.getOrDefault(false, List.of());
    Set<String> refused = changeSideBySide(table, changes, deadline);
    refused.addAll(delete(table, deleting.getOrDefault(true, List.of()), deadline));
    var positions = new BitSet();
    IntStream.range(0, writes.size())
        .filter(position -> refused.contains(writes.get(position).id()))
        .forEach(positions::set);
    return positions;
  }

  @Override
  public void close() {
    lanes.shutdown();
  }

  /** Sends inserts and updates, and returns the ids of those that were refused. */
  private Set<String> change(Table table, List<Write> writes, long deadline) {
    Set<String> refused = new HashSet<>();
    for (int from = 0; from < writes.size(); ) {
      List<Write> rest = writes.subList(from, writes.size());
      // One refusal makes more likely, and each would stop an ordered command.
      boolean ordered = refused.isEmpty() && commands.isFasterInOrder(rest);
      Outcome outcome = commands.send(table, rest, ordered, deadline);
      outcome.refused().stream().forEach(position -> refused.add(rest.get(position).id()));
      from += ordered && !refused.isEmpty() ? outcome.refused().length() : outcome.sent();
    }
    return refused;
  }

  private Set<String> changeSideBySide(Table table, List<Write> writes, long deadline) {
    int count = lanesFor(writes.size());
    if (count <= 1) {
      return change(table, writes, deadline);
    }
    List<CompletableFuture<Set<String>>> running = new ArrayList<>();
    for (List<Write> some : ListUtils.partitionList(writes, (writes.size() + count - 1) / count)) {
      running.add(
          connection.call(
              () -> CompletableFuture.supplyAsync(() -> change(table, some, deadline), lanes)));
    }
    try {
      CompletableFuture.allOf(running.toArray(CompletableFuture<?>[]::new)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    Set<String> refused = new HashSet<>();
    running.forEach(lane -> refused.addAll(lane.join()));
    return refused;
  }

  /**
   * A command runs on one core of the server. On a replica set each of its writes also sets off a
   * round of replication, which writes that run side by side share. mongos divides by itself.
   */
  private int lanesFor(int writes) {
    if (connection.isSharded()) {
      return 1;
    }
    return connection.hasSecondaries()
        ? Math.min(LANES_TO_REPLICA_SET, writes)
        : Math.min(LANES_TO_ONE_SERVER, writes / MIN_WRITES_IN_LANE);
  }

  /** The server only counts deletes, so which of several missed is seen from before and after. */
  private Set<String> delete(Table table, List<Write> writes, long deadline) {
    Set<String> refused = new HashSet<>();
    for (int from = 0; from < writes.size(); ) {
      List<Write> next =
          writes.subList(from, Math.min(writes.size(), from + WriteCommands.MAX_UNORDERED_WRITES));
      Set<String> before = next.size() == 1 ? Set.of() : stored(table, next);
      Outcome outcome = commands.send(table, next, false, deadline);
      List<Write> sent = next.subList(0, outcome.sent());
      if (outcome.missedDeletes() > 0) {
        Set<String> after = before.isEmpty() ? before : stored(table, sent);
        sent.stream()
            .map(Write::id)
            .filter(id -> !before.contains(id) || after.contains(id))
            .forEach(refused::add);
      }
      from += sent.size();
    }
    return refused;
  }

  private Set<String> stored(Table table, List<Write> writes) {
    return connection.call(
        () ->
            connection
                .collection(table)
                .find(Filters.in(Fields.ID, writes.stream().map(Write::id).toList()))
                .projection(Projections.include(Fields.ID))
                .batchSize(writes.size() + 1)
                .map(document -> document.getString(Fields.ID).getValue())
                .into(new HashSet<>()));
  }

  private static Thread laneThread(Runnable work) {
    var thread = new Thread(work, "bundlor-mongo-write");
    thread.setDaemon(true);
    return thread;
  }
}
