package org.bundlor.launcher;

import picocli.CommandLine.Option;

final class HelpOption {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean requested;
}
