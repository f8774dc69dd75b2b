package org.bundlor.pipeline.transform;

import java.io.IOException;
import org.bundlor.pipeline.flatfile.Line;
import org.bundlor.pipeline.flatfile.Section;

/** Takes the lines that a {@link Transformer} makes. */
@FunctionalInterface
public interface LineSink {
  /** The line's bytes are overwritten once this returns. */
  void accept(Section section, Line line) throws IOException;
}
