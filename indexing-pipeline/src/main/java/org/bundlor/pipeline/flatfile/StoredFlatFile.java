package org.bundlor.pipeline.flatfile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.bundlor.api.BundlorException;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.flatfile.FlatFileCursor;
import org.bundlor.api.flatfile.PathOrder;
import org.bundlor.api.flatfile.PathScope;

/** A finished export in a folder. Its frame lists are in memory, and nothing else is. */
public final class StoredFlatFile implements FlatFile {
  private final Path directory;
  private final Manifest manifest;
  private final PathOrder order;
  private final FrameTable main;
  private final FrameTable side;

  private StoredFlatFile(Path directory, Manifest manifest) throws IOException {
    this.directory = directory;
    this.manifest = manifest;
    this.order = manifest.contents().order();
    this.main = load(Section.MAIN);
    this.side = load(Section.SIDE);
  }

  /** Opens the export in a folder, or says in a {@link BundlorException} why there is none. */
  public static StoredFlatFile open(Path directory) {
    if (!Files.isRegularFile(directory.resolve(Manifest.FILE_NAME))) {
      throw new BundlorException(
          "%s holds no finished export: it has no %s. Give the folder that 'export --out' wrote; if that was interrupted, run its command again."
              .formatted(directory, Manifest.FILE_NAME));
    }
    try {
      return new StoredFlatFile(directory, Manifest.read(directory));
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  static BundlorException unreadable(IOException e) {
    String cause =
        e instanceof NoSuchFileException ? e.getMessage() + " is missing" : e.getMessage();
    return new BundlorException("Cannot read the export: " + cause + ". Export again.", e);
  }

  public Manifest manifest() {
    return manifest;
  }

  /** The file of a section. A section without nodes need not exist. */
  public FramedFile file(Section section) {
    return FramedFile.of(directory, section, manifest.contents().compression());
  }

  @Override
  public Path directory() {
    return directory;
  }

  @Override
  public String repository() {
    return manifest.contents().repository();
  }

  @Override
  public String checkpoint() {
    return manifest.contents().checkpoint();
  }

  @Override
  public PathOrder order() {
    return order;
  }

  @Override
  public PathScope scope() {
    return manifest.contents().scope();
  }

  @Override
  public long nodeCount() {
    return manifest.mainNodes() + manifest.sideNodes();
  }

  @Override
  public FlatFileCursor cursor() {
    return new MergingCursor(order, main, side);
  }

  FrameTable table(Section section) {
    return section == Section.MAIN ? main : side;
  }

  private FrameTable load(Section section) throws IOException {
    return FrameTable.load(file(section), manifest.tally(section));
  }
}
