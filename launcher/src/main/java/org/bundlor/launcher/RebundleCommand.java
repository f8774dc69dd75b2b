package org.bundlor.launcher;

import java.io.PrintWriter;
import java.time.Duration;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.rebundle.RebundleReport;
import org.bundlor.impl.rebundle.Rebundler;
import org.bundlor.lucene.StandaloneLanes;
import org.bundlor.rules.LayeredRules;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rebundle",
    description = {
      "Applies the repository's bundling rules to existing content, which stays the same.",
      "It works beside running members, and can be stopped and run again."
    })
final class RebundleCommand extends StoreCommand {
  @Parameters(
      paramLabel = "PATH",
      converter = NodePath.class,
      description = "The subtree to rebundle; / for all.")
  String path = "";

  @Option(names = "--dry-run", description = "Counts what would change, and writes nothing.")
  boolean dryRun;

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      converter = DurationConverter.class,
      description = "How long to wait for the indexing lanes, each time. Default: 10m.")
  Duration patience = Duration.ofMinutes(10);

  @Override
  Access access() {
    return dryRun ? Access.READ : Access.WRITE;
  }

  @Override
  void run(Wiring wiring, PrintWriter out) {
    BundlorNodeStore store = dryRun ? wiring.reader() : wiring.writer();
    var rebundler = new Rebundler(store, new LayeredRules(), wiring.progress());
    if (dryRun) {
      out.println(rebundler.dryRun(path).describe(true));
      return;
    }
    try {
      var lanes = new StandaloneLanes(store, wiring.progress());
      RebundleReport report = rebundler.run(path, lanes::move, patience);
      out.println(report.describe(false));
      if (report.documentsRemoved() > 0) {
        wiring.progress().note("'bundlor gc' frees the old documents once they are a day old.");
      }
    } finally {
      if (wiring.progress().isInterrupted()) {
        wiring.progress().note(Rebundler.UNFINISHED);
      }
    }
  }
}
