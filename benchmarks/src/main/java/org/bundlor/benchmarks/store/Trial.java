package org.bundlor.benchmarks.store;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.testing.OakStores;

/**
 * One side's run through the work, in a JVM of its own. It prints a {@link Figure} for each row.
 * The arguments are the side, the shape, the number of items, the number of small operations, a
 * location with {@code %s} for a repository's name, and any names of {@link Work} to keep to.
 */
public final class Trial {
  /** The warm-up repeats all the work at this size, so that the timed code is compiled. */
  private static final int WARM_UP_ITEMS = 1500;

  private static final Duration WARM_UP = Duration.ofSeconds(30);

  final Side side;
  final Shape shape;
  final int items;
  final int operations;

  private final String locations;
  private final Consumer<Figure> figures;
  private String repository = "";
  private Side.Open open;

  private Trial(
      Side side, Shape shape, int items, int operations, String locations, Consumer<Figure> to) {
    this.side = side;
    this.shape = shape;
    this.items = items;
    this.operations = operations;
    this.locations = locations;
    figures = to;
  }

  public static void main(String[] args) throws Exception {
    Side side = Side.valueOf(args[0]);
    Shape shape = Shape.valueOf(args[1]);
    int items = Integer.parseInt(args[2]);
    int operations = Integer.parseInt(args[3]);
    List<Work> work =
        args.length == 5
            ? List.of(Work.values())
            : List.of(args).subList(5, args.length).stream().map(Work::valueOf).toList();
    long end = System.nanoTime() + WARM_UP.toNanos();
    for (int time = 0; System.nanoTime() < end; time++) {
      String warmUp = args[4].formatted("warm" + time + "_%s");
      new Trial(side, shape, Math.min(items, WARM_UP_ITEMS), operations, warmUp, f -> {}).run(work);
    }
    new Trial(side, shape, items, operations, args[4], System.out::println).run(work);
    System.exit(0);
  }

  NodeStore store() {
    return open.store();
  }

  void commit(Consumer<NodeBuilder> change) {
    OakStores.commit(store(), change);
    committed();
  }

  void committed() {
    open.afterCommit().run();
  }

  void settle() {
    open.settle().run();
  }

  /** Opens the store again, so that its caches are empty. MongoDB's and the system's are not. */
  void reopen() throws Exception {
    switchTo(repository);
  }

  void switchTo(String name) throws Exception {
    if (open != null) {
      open.close();
    }
    repository = name;
    open = side.open(locations.formatted(name));
  }

  /**
   * Times work that returns a count of what it saw, on which both sides must agree.
   *
   * @param units what the time and the round trips are divided by
   */
  Figure time(String row, long units, Callable<Long> work) throws Exception {
    long trips = Side.ROUND_TRIPS.sum();
    long start = System.nanoTime();
    long seen = work.call();
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Figure(row, units, seconds, Side.ROUND_TRIPS.sum() - trips, seen);
  }

  void report(Figure figure) {
    figures.accept(figure);
  }

  private void run(List<Work> work) throws Exception {
    switchTo("content");
    for (Work next : work) {
      next.run(this);
    }
    open.close();
  }
}
