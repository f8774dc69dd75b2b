package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.bundlor.api.BundlorException;
import org.bundlor.api.flatfile.Compression;

/**
 * Turns two finished sections into the export of a folder, in place of any older one. Oak's file is
 * the first to go and the last to come, so whenever it is there, the export is complete.
 */
public final class Publisher {
  /** Where the job says, afterwards, where its time went. */
  public static final String SUMMARY_FILE = "summary.json";

  private Publisher() {}

  /** Where a section is written before it is published. No reader takes that name for an export. */
  public static FramedFile draft(Path workDirectory, Section section, Compression compression) {
    return new FramedFile(workDirectory, section.baseName() + "-draft", section, compression);
  }

  /**
   * Refuses a folder in which an export would replace a file that no export of ours has written.
   */
  public static void requireNoForeignFiles(Path directory) throws IOException {
    List<Path> targets = new ArrayList<>(exportFiles(directory));
    targets.add(directory.resolve(Manifest.FILE_NAME));
    targets.add(directory.resolve(SUMMARY_FILE));
    Path taken = targets.stream().filter(Files::exists).findFirst().orElse(null);
    try {
      if (taken != null) {
        Manifest unused = Manifest.read(directory);
      }
    } catch (DamagedFileException | NoSuchFileException notOurs) {
      throw new BundlorException(
          "The export would replace %s, which is not part of a Bundlor export. Move it, or choose another folder."
              .formatted(taken),
          notOurs);
    }
  }

  /** Moves the {@linkplain #draft drafts} to {@code directory}, on the same file system. */
  public static void publish(Manifest manifest, Path workDirectory, Path directory)
      throws IOException {
    Compression compression = manifest.contents().compression();
    List<Path> descriptions = describe(manifest, workDirectory);
    FramedFile main = draft(workDirectory, Section.MAIN, compression);
    // The slow step, and the last that can find the disk full, comes before anything is removed.
    sync(main.data());

    for (Path file : exportFiles(directory)) {
      Files.deleteIfExists(file);
    }
    for (Path file : descriptions) {
      move(file, directory.resolve(file.getFileName()));
    }
    if (manifest.sideNodes() > 0) {
      move(draft(workDirectory, Section.SIDE, compression), directory);
    }
    move(main, directory);
  }

  /** Writes the manifest and Oak's metadata into a folder, and returns those two files. */
  public static List<Path> describe(Manifest manifest, Path directory) throws IOException {
    Compression compression = manifest.contents().compression();
    Path metadata = metadataFile(directory, compression);
    byte[] metadataText = oakMetadata(manifest.contents());
    Files.write(metadata, Codec.compress(compression, metadataText, metadataText.length));
    manifest.write(directory);
    return List.of(directory.resolve(Manifest.FILE_NAME), metadata);
  }

  static Path metadataFile(Path directory, Compression compression) {
    return directory.resolve(Section.MAIN.baseName() + ".json.metadata" + compression.suffix());
  }

  static byte[] oakMetadata(Contents contents) throws IOException {
    return Json.toBytes(
        Json.object(
            "checkpoint",
            contents.checkpoint(),
            "storeType",
            "FlatFileStore",
            "strategy",
            "PipelinedStrategy",
            "preferredPaths",
            contents.preferredNames()),
        false);
  }

  /** The names of an export in any compression, but for its manifest; Oak's file first. */
  private static List<Path> exportFiles(Path directory) {
    List<Path> files = new ArrayList<>();
    for (Section section : Section.values()) {
      for (Compression compression : Compression.values()) {
        files.add(FramedFile.of(directory, section, compression).data());
      }
      files.add(FramedFile.of(directory, section, Compression.NONE).frameList());
    }
    for (Compression compression : Compression.values()) {
      files.add(metadataFile(directory, compression));
    }
    return files;
  }

  private static void move(FramedFile draft, Path directory) throws IOException {
    FramedFile target = FramedFile.of(directory, draft.section(), draft.compression());
    move(draft.frameList(), target.frameList());
    move(draft.data(), target.data());
  }

  private static void move(Path from, Path to) throws IOException {
    sync(from);
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  private static void sync(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.force(false);
    }
  }
}
