package org.bundlor.spark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.pipeline.flatfile.FrameWriter;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Line;
import org.bundlor.pipeline.flatfile.Section;
import scala.Tuple2;

/**
 * Writes a sorted range as one part for each section that it has lines of, and returns their names.
 * Each attempt has names of its own, and the driver learns only those of the one that Spark
 * accepts. So a lost or speculative attempt leaves nothing that is ever read.
 */
record RangeTask(SharedPath workFolder, Compression compression)
    implements FlatMapFunction<Iterator<Tuple2<byte[], byte[]>>, String> {

  @Override
  public Iterator<String> call(Iterator<Tuple2<byte[], byte[]>> lines) throws IOException {
    Path local = OutputFolder.newLocalFolder();
    FramedFile mainPart = part(local, Section.MAIN);
    FramedFile sidePart = part(local, Section.SIDE);
    try {
      try (FrameWriter main = new FrameWriter(mainPart, Runnable::run);
          FrameWriter side = new FrameWriter(sidePart, Runnable::run)) {
        while (lines.hasNext()) {
          Tuple2<byte[], byte[]> next = lines.next();
          byte[] text = next._2();
          Line line = new Line(text, 0, ArrayUtils.indexOf(text, (byte) '|'), text.length);
          (Section.of(next._1()) == Section.MAIN ? main : side).write(line);
        }
        main.finish();
        side.finish();
      }
      return upload(List.of(mainPart, sidePart)).iterator();
    } finally {
      PathUtils.deleteDirectory(local);
    }
  }

  private FramedFile part(Path local, Section section) {
    String name = section.baseName() + "-" + TaskContext.get().taskAttemptId();
    return new FramedFile(local, name, section, compression);
  }

  private List<String> upload(List<FramedFile> parts) throws IOException {
    // An attempt that outlives its job must not bring the folder back.
    OutputFolder.requireVisible(workFolder);
    List<String> names = new ArrayList<>();
    for (FramedFile part : parts) {
      if (Files.size(part.data()) > 0) {
        workFolder.upload(part.data());
        workFolder.upload(part.frameList());
        names.add(part.name());
      }
    }
    return names;
  }
}
