package org.bundlor.benchmarks.scaling;

/** Resources that were used, by the job and by MongoDB. */
record Usage(
    double seconds,
    double cpuSeconds,
    double writtenBytes,
    double mongoCpuSeconds,
    double mongoReadBytes,
    double networkBytes) {
  static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0);

  Usage plus(Usage other) {
    return new Usage(
        seconds + other.seconds,
        cpuSeconds + other.cpuSeconds,
        writtenBytes + other.writtenBytes,
        mongoCpuSeconds + other.mongoCpuSeconds,
        mongoReadBytes + other.mongoReadBytes,
        networkBytes + other.networkBytes);
  }

  Usage minus(Usage other) {
    return plus(other.times(-1));
  }

  Usage times(double factor) {
    return new Usage(
        seconds * factor,
        cpuSeconds * factor,
        writtenBytes * factor,
        mongoCpuSeconds * factor,
        mongoReadBytes * factor,
        networkBytes * factor);
  }

  /** MongoDB's part of all processor time. */
  double mongoShare() {
    return mongoCpuSeconds == 0 ? 0 : mongoCpuSeconds / (mongoCpuSeconds + cpuSeconds);
  }
}
