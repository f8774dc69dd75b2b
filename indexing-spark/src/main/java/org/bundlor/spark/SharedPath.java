package org.bundlor.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumFileSystem;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.util.SerializableConfiguration;

/** A path on one of Hadoop's file systems, which means the same to the driver and to a task. */
record SharedPath(Path path, SerializableConfiguration hadoop) implements Serializable {

  static SharedPath of(String typed, Configuration hadoop) throws IOException {
    Path path = new Path(typed);
    return new SharedPath(
        path.getFileSystem(hadoop).makeQualified(path), new SerializableConfiguration(hadoop));
  }

  SharedPath child(String name) {
    return new SharedPath(new Path(path, name), hadoop);
  }

  /** Without the checksum files that Hadoop would put beside local files: frames have their own. */
  FileSystem fileSystem() throws IOException {
    FileSystem files = path.getFileSystem(hadoop.value());
    return files instanceof ChecksumFileSystem checked ? checked.getRawFileSystem() : files;
  }

  boolean exists() throws IOException {
    return fileSystem().exists(path);
  }

  InputStream open() throws IOException {
    return fileSystem().open(path);
  }

  OutputStream create() throws IOException {
    return fileSystem().create(path, false);
  }

  /** This folder's file of the same name as a local one. */
  SharedPath counterpart(java.nio.file.Path local) {
    return child(local.getFileName().toString());
  }

  /** Copies a local file into this folder. */
  void upload(java.nio.file.Path local) throws IOException {
    try (OutputStream out = counterpart(local).create()) {
      Files.copy(local, out);
    }
  }

  /** Creates a local file from its counterpart in this folder. */
  void download(java.nio.file.Path local) throws IOException {
    try (InputStream in = counterpart(local).open()) {
      Files.copy(in, local);
    }
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
