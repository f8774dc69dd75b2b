package org.bundlor.pipeline.export;

import java.util.LinkedHashMap;
import java.util.Map;

/** The seconds that each phase of a job took. It belongs to one thread. */
public final class PhaseTimes {
  private final Map<String, Object> phases = new LinkedHashMap<>();
  private final long start = System.nanoTime();
  private long phaseStart = start;

  /** Gives a name to the time since the last call. */
  public void endPhase(String name) {
    long now = System.nanoTime();
    phases.put(name, seconds(now - phaseStart));
    phaseStart = now;
  }

  /** The phases, and the total until now. */
  public Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>(phases);
    json.put("total", seconds(System.nanoTime() - start));
    return json;
  }

  static double seconds(long nanos) {
    return Math.round(nanos / 1e6) / 1e3;
  }
}
