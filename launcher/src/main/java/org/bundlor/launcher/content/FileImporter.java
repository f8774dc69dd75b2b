package org.bundlor.launcher.content;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import javax.jcr.Node;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import org.apache.jackrabbit.commons.JcrUtils;
import org.apache.jackrabbit.oak.commons.PathUtils;
import org.apache.jackrabbit.util.Text;
import org.bundlor.api.BundlorException;
import org.bundlor.api.Progress;

/**
 * Copies files into {@code nt:folder} and {@code nt:file} nodes. It removes nothing, and leaves a
 * file alone if its size and time are the stored ones, so a second run finishes an interrupted one.
 */
public final class FileImporter {
  private static final int CHANGES_PER_SAVE = 500;

  /** Numbers of files. */
  public record Result(long added, long updated, long unchanged, long skipped) {}

  private final Session session;
  private final String target;
  private final Progress progress;
  private final Uploads uploads;
  private int unsaved;
  private long added;
  private long updated;
  private long unchanged;
  private long skipped;

  private FileImporter(Session session, String target, Progress progress, Uploads uploads) {
    this.session = session;
    this.target = target;
    this.progress = progress;
    this.uploads = uploads;
  }

  /**
   * Copies the tree and saves.
   *
   * @param target an absolute path; folders are made for what is missing of it
   */
  public static Result copy(SourceTree source, Session session, String target, Progress progress)
      throws IOException, RepositoryException {
    try (var uploads = new Uploads(session.getValueFactory())) {
      return new FileImporter(session, target, progress, uploads).copy(source);
    }
  }

  private Result copy(SourceTree source) throws IOException, RepositoryException {
    Node folder = session.getRootNode();
    for (String name : PathUtils.elements(target)) {
      String prefix = Text.getNamespacePrefix(name);
      if (!List.of(session.getNamespacePrefixes()).contains(prefix)) {
        throw new BundlorException(
            "The repository has no namespace '%s', which %s needs. Choose a path without that colon."
                .formatted(prefix, target));
      }
      folder = folder(folder, name);
    }
    source.walk(new Copier());
    uploads.finish();
    session.save();
    return new Result(added, updated, unchanged, skipped);
  }

  private final class Copier implements SourceTree.Visitor {
    @Override
    public void folder(Path relative) throws IOException {
      try {
        if (!relative.toString().isEmpty()) {
          FileImporter.this.folder(parentOf(relative), nameOf(relative));
        }
      } catch (RepositoryException e) {
        throw stopped(relative, e);
      }
    }

    @Override
    public void file(Path relative, Path content) throws IOException {
      try {
        FileImporter.this.file(parentOf(relative), relative, content);
      } catch (RepositoryException e) {
        throw stopped(relative, e);
      }
    }

    @Override
    public void skipped(Path path, String reason) {
      skipped++;
      progress.note("Skipped %s: %s.".formatted(path, reason));
    }
  }

  private Node folder(Node parent, String name) throws RepositoryException {
    Node folder = JcrUtils.getNodeIfExists(parent, name);
    if (folder == null) {
      folder = parent.addNode(name, "nt:folder");
      changed();
    } else if (folder.isNodeType("nt:file")) {
      throw inTheWay(folder, "folder");
    }
    return folder;
  }

  private void file(Node parent, Path relative, Path content)
      throws IOException, RepositoryException {
    // Read before the content, so that a change in between is picked up by the next run.
    Calendar modified =
        GregorianCalendar.from(
            Files.getLastModifiedTime(content).toInstant().atZone(ZoneOffset.UTC));
    Node file = JcrUtils.getNodeIfExists(parent, nameOf(relative));
    if (file != null && !file.isNodeType("nt:file")) {
      throw inTheWay(file, "file");
    }
    long size = Files.size(content);
    if (file != null && isCurrent(file.getNode("jcr:content"), modified, size)) {
      unchanged++;
      progress.advance(1);
    } else {
      uploads.add(
          relative, content, size, stored -> write(parent, nameOf(relative), stored, modified));
    }
  }

  private void write(Node parent, String name, Uploads.Content content, Calendar modified)
      throws RepositoryException {
    Node file = JcrUtils.getNodeIfExists(parent, name);
    Node resource;
    if (file == null) {
      resource = parent.addNode(name, "nt:file").addNode("jcr:content", "oak:Resource");
      added++;
    } else {
      resource = file.getNode("jcr:content");
      updated++;
    }
    resource.setProperty("jcr:mimeType", content.mimeType());
    resource.setProperty("jcr:data", content.data());
    resource.setProperty("jcr:lastModified", modified);
    changed();
    progress.advance(1);
  }

  private static boolean isCurrent(Node resource, Calendar modified, long size)
      throws RepositoryException {
    return resource.hasProperty("jcr:lastModified")
        && resource.hasProperty("jcr:data")
        && resource.getProperty("jcr:lastModified").getLong() == modified.getTimeInMillis()
        && resource.getProperty("jcr:data").getLength() == size;
  }

  private void changed() throws RepositoryException {
    if (++unsaved == CHANGES_PER_SAVE) {
      session.save();
      unsaved = 0;
    }
  }

  private Node parentOf(Path relative) throws RepositoryException {
    String path = target;
    for (int i = 0; i < relative.getNameCount() - 1; i++) {
      path = PathUtils.concat(path, nameOf(relative.getName(i)));
    }
    return session.getNode(path);
  }

  private static String nameOf(Path path) {
    return JcrNames.of(path.getFileName().toString());
  }

  static IOException stopped(Path relative, RepositoryException cause) {
    return new IOException(
        "The import stopped at %s, and files saved so far are kept: %s"
            .formatted(relative, cause.getMessage()),
        cause);
  }

  private static BundlorException inTheWay(Node node, String kind) throws RepositoryException {
    return new BundlorException(
        ("%s is an %s, so a %s cannot be imported there. Files saved so far are kept. Rename the"
                + " %s, or choose another --to.")
            .formatted(node.getPath(), node.getPrimaryNodeType().getName(), kind, kind));
  }
}
