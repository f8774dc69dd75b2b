package org.bundlor.api.flatfile;

/** The compressions that Oak reads. */
public enum Compression {
  LZ4(".lz4"),
  GZIP(".gz"),
  NONE("");

  private final String suffix;

  Compression(String suffix) {
    this.suffix = suffix;
  }

  /** What Oak appends to the names of files in this compression. */
  public String suffix() {
    return suffix;
  }
}
