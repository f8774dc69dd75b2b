package org.bundlor.launcher;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.Plan;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.api.index.IndexDefinitions;
import org.bundlor.pipeline.flatfile.Contents;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Section;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that decide what an export holds, on this machine or on Spark. */
public final class ExportOptions {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Option(
      names = "--checkpoint",
      paramLabel = "NAME",
      description = "A checkpoint of yours, which is left alone. Default: a new one.")
  @Nullable String checkpoint;

  @Option(
      names = "--keep-checkpoint",
      description = "Keeps the new checkpoint for seven days, for reindex --from or oak-run.")
  boolean keepCheckpoint;

  @Option(
      names = "--index",
      paramLabel = "PATH",
      converter = NodePath.class,
      description = "Takes the paths and preferred names from this index. Repeatable.")
  List<String> indexes = new ArrayList<>();

  @Option(
      names = "--definitions",
      paramLabel = "FILE",
      description = "The same for the indexes in oak-run's index definition JSON.")
  @Nullable Path definitions;

  @Option(
      names = "--include",
      paramLabel = "PATH",
      converter = NodePath.class,
      description = "Exports this subtree and its ancestors. Repeatable. Default: all content.")
  List<String> includes = new ArrayList<>();

  @Option(
      names = "--exclude",
      paramLabel = "PATH",
      converter = NodePath.class,
      description = "Leaves out this subtree, whatever includes it. Repeatable.")
  List<String> excludes = new ArrayList<>();

  @Option(
      names = "--prefer",
      paramLabel = "NAME",
      description =
          "Sorts this name first among its siblings, beside those that the indexes need."
              + " Repeatable.")
  List<String> preferred = new ArrayList<>();

  @Option(names = "--compression", paramLabel = "lz4|gzip|none", description = "Default: lz4.")
  Compression compression = Compression.LZ4;

  /** Refuses what cannot be right whatever the store holds. */
  public void check() {
    for (String name : preferred) {
      if (name.isEmpty() || name.contains("/")) {
        throw wrongCall("--prefer takes one node name, not '" + name + "'. Repeat it for more.");
      }
    }
    for (String include : includes.isEmpty() ? List.of("/") : includes) {
      for (String exclude : excludes) {
        if (PathFilter.contains(exclude, include)) {
          throw wrongCall("--exclude %s leaves nothing of %s.".formatted(exclude, include));
        }
      }
    }
  }

  /** The request for a repository, whose index definitions are read from {@code root}. */
  public ExportRequest request(NodeState root, Path directory) {
    IndexDefinitions served = IndexDefinitions.select(root, indexes, definitions);
    SortedSet<String> names = served.preferredNames();
    names.addAll(preferred);
    return new ExportRequest(
        directory, checkpoint, keepCheckpoint, scope(served), names, compression, Plan.ID, null);
  }

  /** Reports a finished export. {@code locate} says where the file of a given name is. */
  public void print(Manifest export, UnaryOperator<String> locate, PrintWriter out) {
    Contents contents = export.contents();
    Set<String> names = contents.preferredNames();
    boolean released = checkpoint == null && !keepCheckpoint;
    out.printf(
        Locale.ROOT,
        "Exported %,d nodes to %s%n",
        export.mainNodes(),
        locate.apply(fileName(Section.MAIN)));
    out.println("Checkpoint: " + contents.checkpoint() + (released ? " (released)" : ""));
    out.println("Paths: " + contents.scope());
    out.println("Preferred names: " + (names.isEmpty() ? "none" : String.join(", ", names)));
    if (export.sideNodes() > 0) {
      out.printf(
          Locale.ROOT,
          "Side file: %,d more nodes have '|' or a line break in their paths, which Oak's format"
              + " cannot carry. They are in %s: 'bundlor reindex' indexes them, oak-run does not.%n",
          export.sideNodes(),
          locate.apply(fileName(Section.SIDE)));
    }
  }

  private String fileName(Section section) {
    return FramedFile.of(Path.of(""), section, compression).data().toString();
  }

  private PathScope scope(IndexDefinitions served) {
    boolean forIndexes = !indexes.isEmpty() || definitions != null;
    List<PathFilter> filters = new ArrayList<>(forIndexes ? served.scope().filters() : List.of());
    if (!forIndexes || !includes.isEmpty()) {
      filters.add(new PathFilter(includes, List.of()));
    }
    filters.replaceAll(
        filter ->
            new PathFilter(
                filter.includes(),
                Stream.concat(filter.excludes().stream(), excludes.stream()).toList()));
    return new PathScope(filters);
  }

  private ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
