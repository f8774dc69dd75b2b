package org.bundlor.pipeline.sort;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongConsumer;
import org.bundlor.pipeline.flatfile.FrameWriter;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;

/**
 * Merges sorted runs into one file, each path once. Runs that hardly overlap, as those of different
 * partitions, cost little more than a file copy. Where more overlap than fit in memory, groups of
 * them are merged first. The inputs are left as they are.
 */
public final class Merger {
  private final Comparator<Line> order;
  private final long memory;
  private final Executor compressors;

  /** The frames of overlapping runs may take {@code memory} bytes, or as much as any two need. */
  public Merger(Comparator<Line> order, long memory, Executor compressors) {
    this.order = order;
    this.memory = memory;
    this.compressors = compressors;
  }

  /** Returns the number of lines written; {@code progress} is told of them as they come. */
  public long merge(List<Run> runs, FramedFile target, LongConsumer progress) throws IOException {
    Set<FramedFile> temporary = new HashSet<>();
    try {
      List<Run> inputs = new ArrayList<>(runs);
      inputs.sort(Comparator.comparing(Run::first, order));
      for (int pass = 0; inputs.size() > 2 && peakMemory(inputs) > memory; pass++) {
        inputs = mergeGroups(inputs, target, pass, temporary);
      }
      return mergeAtOnce(inputs, target, progress);
    } finally {
      for (FramedFile file : temporary) {
        file.delete();
      }
    }
  }

  /** The most that the runs which span any one path can take. */
  private long peakMemory(List<Run> byFirstPath) {
    PriorityQueue<Run> open = new PriorityQueue<>(Comparator.comparing(Run::last, order));
    long current = 0;
    long peak = 0;
    for (Run run : byFirstPath) {
      while (!open.isEmpty() && order.compare(open.element().last(), run.first()) < 0) {
        current -= open.remove().largestFrame();
      }
      open.add(run);
      current += run.largestFrame();
      peak = Math.max(peak, current);
    }
    return peak;
  }

  private List<Run> mergeGroups(
      List<Run> inputs, FramedFile target, int pass, Set<FramedFile> temporary) throws IOException {
    List<Run> merged = new ArrayList<>();
    for (int from = 0, to; from < inputs.size(); from = to) {
      to = endOfGroup(inputs, from);
      List<Run> group = inputs.subList(from, to);
      if (group.size() == 1) {
        merged.add(group.get(0));
        continue;
      }
      String name = target.name() + "-" + pass + "-" + from;
      FramedFile file =
          new FramedFile(target.directory(), name, target.section(), target.compression());
      temporary.add(file);
      if (mergeAtOnce(group, file, lines -> {}) > 0) {
        merged.add(Run.of(file));
      }
      for (Run run : group) {
        if (temporary.remove(run.file())) {
          run.file().delete();
        }
      }
    }
    merged.sort(Comparator.comparing(Run::first, order));
    return merged;
  }

  private int endOfGroup(List<Run> inputs, int from) {
    long needed = 0;
    for (int i = from; i < inputs.size(); i++) {
      needed += inputs.get(i).largestFrame();
      if (needed > memory && i - from >= 2) {
        return i;
      }
    }
    return inputs.size();
  }

  private long mergeAtOnce(List<Run> inputs, FramedFile target, LongConsumer progress)
      throws IOException {
    PriorityQueue<RunReader> waiting =
        new PriorityQueue<>(Comparator.comparing(RunReader::head, order));
    inputs.forEach(run -> waiting.add(new RunReader(run, order, target)));
    try (FrameWriter out = new FrameWriter(target, compressors)) {
      long reported = 0;
      while (!waiting.isEmpty()) {
        RunReader reader = waiting.remove();
        Line rival = waiting.isEmpty() ? null : waiting.element().head();
        while (reader.step(out, rival)) {
          if (out.nodesWritten() > reported) {
            failIfInterrupted();
            progress.accept(out.nodesWritten() - reported);
            reported = out.nodesWritten();
          }
          if (rival != null && order.compare(reader.head(), rival) > 0) {
            waiting.add(reader);
            break;
          }
        }
      }
      long nodes = out.finish();
      progress.accept(nodes - reported);
      return nodes;
    }
  }

  private static void failIfInterrupted() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("The merge was interrupted");
    }
  }
}
