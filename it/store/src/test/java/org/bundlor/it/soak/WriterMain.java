package org.bundlor.it.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.impl.StoreSettings;
import org.bundlor.it.Member;
import org.bundlor.it.Member.Kind;

/** The program behind a {@link WriterProcess}. It ends when its input does. */
final class WriterMain {
  private static volatile boolean stopping;

  private WriterMain() {}

  public static void main(String[] arguments) throws Exception {
    try {
      run(WriterProcess.Job.parse(arguments));
    } catch (RuntimeException e) {
      System.out.println("error " + e.getMessage());
      e.printStackTrace(System.out);
    }
    System.exit(0);
  }

  private static void run(WriterProcess.Job job) throws Exception {
    StoreSettings settings =
        StoreSettings.defaults()
            .withCacheBytes(8 << 20)
            .withSyncInterval(Duration.ofMillis(250))
            .withLease(job.lease())
            .withOnLeaseLost(cause -> System.out.println("lost " + cause.getMessage()));
    Member member =
        job.kind() == Kind.OAK
            ? Member.oak(job.location(), settings.syncInterval())
            : Member.bundlor(job.location(), settings);
    var load = new Load(member, job.run(), System.out::println);
    load.prepare();
    System.out.println("ready " + member.id());

    List<Thread> lanes = new ArrayList<>();
    for (int i = 0; i < job.lanes(); i++) {
      String lane = "m" + member.id() + "t" + i;
      lanes.add(new Thread(() -> drive(load, lane, job.pace())));
      lanes.get(i).start();
    }
    var commands = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String command; (command = commands.readLine()) != null; ) {
      System.out.println(command + " " + (command.equals("heap") ? heap() : beginHugeSave(member)));
    }
    stopping = true;
    for (Thread lane : lanes) {
      lane.join();
    }
    member.close();
  }

  private static void drive(Load load, String lane, Duration pace) {
    long next =
        System.nanoTime() + Math.floorMod(lane.hashCode() * 37_000_001L, pace.toNanos() + 1);
    for (int number = 1; !stopping; number++) {
      LockSupport.parkNanos(next - System.nanoTime());
      // After a stall it keeps the pace, and does not make up for the lost time.
      next = Math.max(next, System.nanoTime() - pace.toNanos()) + pace.toNanos();
      if (!load.attempt(lane, number)) {
        return;
      }
    }
  }

  private static long heap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  private static String beginHugeSave(Member member) {
    NodeBuilder root = member.root().builder();
    root.setProperty("huge", true);
    for (int part = 0; part < 2; part++) {
      member.spillToBranch(root.child("huge").child("part" + part));
    }
    member.commit(other -> other.child("later"));
    member.runBackgroundWork();
    return "begun";
  }
}
