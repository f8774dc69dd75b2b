package org.bundlor.pipeline.export;

import java.io.Serializable;
import java.util.Collections;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.export.Download;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Ids;
import org.bundlor.format.RevisionVector;
import org.bundlor.pipeline.flatfile.Contents;
import org.bundlor.pipeline.transform.Transformer;

/**
 * What all partitions of an export go by, wherever they run.
 *
 * @param swept the root's {@code _sweepRev}, from before any partition was read
 */
public record Basis(Contents contents, String swept) implements Serializable {

  public static Basis read(ExportRequest request, Checkpoint checkpoint, Download download) {
    Document root = root(download);
    Contents contents =
        new Contents(
            repository(root),
            checkpoint.name(),
            checkpoint.revisions().toString(),
            request.scope(),
            request.preferredNames(),
            request.compression());
    return new Basis(contents, root.vector(Fields.SWEEP_REV).toString());
  }

  public Transformer transformer(Transformer.Lookup lookup) {
    return new Transformer(
        RevisionVector.parse(contents.revisions()),
        RevisionVector.parse(swept),
        contents.scope(),
        lookup);
  }

  static String repository(Document root) {
    return Collections.min(root.revisions(Fields.DELETED)).toString();
  }

  static Document root(Download download) {
    return download.find(Table.NODES, List.of(Ids.ROOT)).stream()
        .findAny()
        .orElseThrow(
            () -> new BundlorException("The store holds no repository. Check the database name."));
  }
}
