package org.bundlor.spark;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkFiles;
import org.bundlor.api.BundlorException;
import org.bundlor.api.flatfile.Compression;
import org.bundlor.pipeline.flatfile.FrameEntry;
import org.bundlor.pipeline.flatfile.FramedFile;
import org.bundlor.pipeline.flatfile.Manifest;
import org.bundlor.pipeline.flatfile.Publisher;
import org.bundlor.pipeline.flatfile.Section;
import org.bundlor.pipeline.flatfile.Tally;

/**
 * The folder of an export on a shared file system. All is first written to a work folder in it.
 * Oak's file is the last to be moved up, so whenever it is there, the export is complete.
 */
final class OutputFolder implements Closeable {
  private final SharedPath target;
  private final SharedPath work;
  private final Path local;

  private OutputFolder(SharedPath target, SharedPath work, Path local) {
    this.target = target;
    this.work = work;
    this.local = local;
  }

  static OutputFolder claim(SharedPath target) throws IOException {
    if (target.exists() && target.fileSystem().listStatusIterator(target.path()).hasNext()) {
      throw new BundlorException(
          "%s is not an empty folder. Choose another, or remove it if no job is writing to it."
              .formatted(target));
    }
    SharedPath work = target.child("_unfinished-export");
    if (!work.fileSystem().mkdirs(work.path())) {
      throw new IOException("the folder cannot be created. Check its permissions.");
    }
    return new OutputFolder(target, work, newLocalFolder());
  }

  /** Fails on an executor that has a disk of its own at this path. */
  static void requireVisible(SharedPath workFolder) throws IOException {
    if (!workFolder.exists()) {
      throw new BundlorException(
          "An executor does not see %s. Give --out a folder that all machines share."
              .formatted(workFolder));
    }
  }

  /** Among the application's files on this machine, which Spark looks after. */
  static Path newLocalFolder() throws IOException {
    return Files.createTempDirectory(Path.of(SparkFiles.getRootDirectory()), "bundlor");
  }

  SharedPath workFolder() {
    return work;
  }

  /** Where the driver writes the small files, and holds one part at a time. */
  Path localFolder() {
    return local;
  }

  /** Copies a section's parts into one file, frame by frame. */
  Tally join(Section section, Compression compression, List<String> parts) throws IOException {
    FramedFile whole = FramedFile.of(local, section, compression);
    long offset = 0;
    long nodes = 0;
    try (OutputStream data = work.counterpart(whole.data()).create();
        Writer frameList = Files.newBufferedWriter(whole.frameList())) {
      for (String name : parts) {
        if (!name.startsWith(section.baseName())) {
          continue;
        }
        FramedFile part = new FramedFile(local, name, section, compression);
        work.download(part.data());
        work.download(part.frameList());
        for (FrameEntry entry : part.entries()) {
          data.write(part.readCompressed(entry.frame()));
          frameList.append(entry.format(offset, section)).append('\n');
          offset += entry.frame().length();
          nodes += entry.frame().nodes();
        }
        part.delete();
      }
    }
    return Tally.of(whole, nodes);
  }

  /** Makes an export of the joined sections and the summary in the local folder. */
  void publish(Manifest manifest) throws IOException {
    Compression compression = manifest.contents().compression();
    FramedFile main = FramedFile.of(local, Section.MAIN, compression);
    FramedFile side = FramedFile.of(local, Section.SIDE, compression);
    List<Path> smallFiles = new ArrayList<>(Publisher.describe(manifest, local));
    smallFiles.addAll(List.of(local.resolve(Publisher.SUMMARY_FILE), main.frameList()));
    if (manifest.sideNodes() > 0) {
      smallFiles.add(side.frameList());
      moveUp(side.data());
    }
    for (Path file : smallFiles) {
      work.upload(file);
      moveUp(file);
    }
    moveUp(main.data());
  }

  private void moveUp(Path file) throws IOException {
    SharedPath to = target.counterpart(file);
    // Some file systems would replace what another job has put there.
    if (to.exists() || !work.fileSystem().rename(work.counterpart(file).path(), to.path())) {
      throw new IOException(to + " cannot be put in place. Is another job writing there?");
    }
  }

  @Override
  public void close() throws IOException {
    work.fileSystem().delete(work.path(), true);
  }
}
