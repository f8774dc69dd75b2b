package org.bundlor.it.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.function.FailableConsumer;

/**
 * Feeds a parser damaged copies of sound input. It must accept or properly refuse each one, in
 * memory that is proportional to the input, and without hanging.
 *
 * <p>{@code -Dfuzz.scale=N} tries N times as many inputs, and {@code -Dfuzz.seed=N} other ones.
 */
final class Fuzzer {
  private static final int SCALE = Integer.getInteger("fuzz.scale", 1);
  private static final long SEED = Long.getLong("fuzz.seed", 1);
  private static final int HANG_SECONDS = 60;

  /** Room for loading classes, and for the two largest blocks that an LZ4 header can ask for. */
  private static final long FIXED_BYTES = 24 << 20;

  /** Garbage counts too, and Oak's escaping makes 650 bytes of it for a control character. */
  private static final long BYTES_PER_BYTE = 2000;

  private static final int MAX_MESSAGE_CHARS = 1000;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private final Predicate<Throwable> isRefusal;
  private final FailableConsumer<byte[], Exception> parser;

  /** Each kind of fault, with the first input that showed it. */
  private final Map<String, String> findings = new TreeMap<>();

  private volatile byte[] current = {};
  private int refused;

  /** The parser may assert what it gets. {@code isRefusal} knows its errors for bad input. */
  Fuzzer(Predicate<Throwable> isRefusal, FailableConsumer<byte[], Exception> parser) {
    this.isRefusal = isRefusal;
    this.parser = parser;
  }

  static Fuzzer ofText(Predicate<Throwable> isRefusal, FailableConsumer<String, Exception> parser) {
    return new Fuzzer(isRefusal, bytes -> parser.accept(new String(bytes, UTF_8)));
  }

  void mutate(int inputs, String... samples) throws Exception {
    mutate(inputs, Stream.of(samples).map(sample -> sample.getBytes(UTF_8)).toList());
  }

  void mutate(int inputs, List<byte[]> samples) throws Exception {
    for (byte[] sample : samples) {
      parser.accept(sample);
    }
    refused = 0;
    feed(Stream.generate(new Mutator(SEED, samples)::next).limit((long) inputs * SCALE));
    assertThat(refused).as("refused inputs").isPositive();
  }

  /** Tries inputs that mutation is unlikely to reach. */
  void feed(String... inputs) throws Exception {
    feed(Stream.of(inputs).map(input -> input.getBytes(UTF_8)));
  }

  private void feed(Stream<byte[]> inputs) throws Exception {
    FutureTask<Void> run = new FutureTask<>(() -> inputs.forEach(this::attempt), null);
    Thread thread = new Thread(run, "fuzzer");
    thread.setDaemon(true);
    thread.start();
    while (true) {
      byte[] before = current;
      try {
        run.get(HANG_SECONDS, TimeUnit.SECONDS);
        break;
      } catch (TimeoutException e) {
        if (current == before) {
          throw new AssertionError(
              "It hangs on %s in %s".formatted(shown(before), place(thread.getStackTrace())), e);
        }
      }
    }
    assertThat(findings).as("findings with -Dfuzz.seed=" + SEED).isEmpty();
  }

  private void attempt(byte[] input) {
    current = input;
    long before = THREADS.getCurrentThreadAllocatedBytes();
    try {
      parser.accept(input);
    } catch (Exception | Error e) {
      if (!isRefusal.test(e)) {
        note(e.getClass().getSimpleName() + " in " + place(e.getStackTrace()), e.getMessage());
      } else if (e.getMessage().length() > MAX_MESSAGE_CHARS) {
        note("An endless message from " + place(e.getStackTrace()), e.getMessage());
      } else {
        refused++;
      }
    }
    long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
    if (allocated > FIXED_BYTES + BYTES_PER_BYTE * input.length) {
      note("Too much memory", allocated + " bytes");
    }
  }

  private void note(String kind, String detail) {
    findings.computeIfAbsent(
        kind, unused -> StringUtils.abbreviate(detail, 200) + " on " + shown(current) + "\n");
  }

  private static String place(StackTraceElement[] stack) {
    return Arrays.stream(stack)
        .filter(frame -> frame.getClassName().startsWith("org.bundlor"))
        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
        .findFirst()
        .orElse("a library");
  }

  private static String shown(byte[] input) {
    String text = StringUtils.abbreviate(new String(input, UTF_8), 200);
    return input.length + " bytes: " + text.replaceAll("\\p{Cntrl}", "~");
  }
}
