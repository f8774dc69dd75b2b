package org.bundlor.benchmarks.scaling;

import java.util.Locale;

/** The stages of a reindex, in their order. Transform and sort run during the download. */
enum Stage {
  START,
  PLAN,
  DOWNLOAD,
  TRANSFORM,
  SORT,
  MERGE,
  INDEX,
  INSTALL;

  /** The stage that a phase of the command's progress belongs to. */
  static Stage of(String phase) {
    return switch (phase) {
      case "Planning" -> PLAN;
      case "Downloading" -> DOWNLOAD;
      case "Merging" -> MERGE;
      case "Indexing", "Finishing" -> INDEX;
      case "Uploading", "Catching up" -> INSTALL;
      default -> throw new IllegalArgumentException("No stage has the phase " + phase);
    };
  }

  String label() {
    return name().charAt(0) + name().substring(1).toLowerCase(Locale.ROOT);
  }
}
