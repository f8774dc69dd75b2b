package org.bundlor.pipeline.export;

import java.util.Map;
import org.bundlor.pipeline.flatfile.Json;
import org.bundlor.pipeline.flatfile.Section;

/**
 * How far a partition is.
 *
 * @param modified where a scan by {@code _modified} goes on, so that the runs miss nothing
 * @param runBytes the size of all its runs
 */
record PartitionState(int mainRuns, int sideRuns, long runBytes, long modified, boolean finished) {
  static final PartitionState NOT_BEGUN = new PartitionState(0, 0, 0, 0, false);

  static PartitionState from(Json json) {
    return new PartitionState(
        (int) json.number("mainRuns"),
        (int) json.number("sideRuns"),
        json.number("runBytes"),
        json.number("modified"),
        json.flag("finished"));
  }

  Map<String, Object> toJson() {
    return Json.object(
        "mainRuns", mainRuns,
        "sideRuns", sideRuns,
        "runBytes", runBytes,
        "modified", modified,
        "finished", finished);
  }

  int runs(Section section) {
    return section == Section.MAIN ? mainRuns : sideRuns;
  }

  PartitionState withRun(Section section, long bytes) {
    int main = section == Section.MAIN ? 1 : 0;
    return new PartitionState(
        mainRuns + main, sideRuns + 1 - main, runBytes + bytes, modified, finished);
  }

  PartitionState at(long position) {
    return new PartitionState(mainRuns, sideRuns, runBytes, position, finished);
  }

  PartitionState asFinished() {
    return new PartitionState(mainRuns, sideRuns, runBytes, modified, true);
  }
}
