package org.bundlor.pipeline.export;

import java.io.IOException;
import java.util.concurrent.Future;
import org.bundlor.api.export.Download;
import org.jspecify.annotations.Nullable;

/** Keeps one batch of a scan ahead of its reader, on a single other thread. */
final class ReadAhead implements AutoCloseable {
  private final Download.Scan scan;
  private final Threads downloader;
  private final Throttle throttle;
  private final Statistics statistics;
  private Future<Download.@Nullable Batch> ahead;

  ReadAhead(Download.Scan scan, Threads downloader, Throttle throttle, Statistics statistics) {
    this.scan = scan;
    this.downloader = downloader;
    this.throttle = throttle;
    this.statistics = statistics;
    this.ahead = downloader.submit(this::download);
  }

  Download.@Nullable Batch next() throws IOException {
    long start = System.nanoTime();
    Download.Batch batch = Threads.result(ahead);
    statistics.waitNanos.add(System.nanoTime() - start);
    if (batch != null) {
      ahead = downloader.submit(this::download);
    }
    return batch;
  }

  private Download.@Nullable Batch download() throws InterruptedException {
    Download.Batch batch = scan.next();
    if (batch != null) {
      long bytes = 0;
      for (byte[] document : batch.documents()) {
        bytes += document.length;
      }
      statistics.documents.add(batch.documents().size());
      statistics.documentBytes.add(bytes);
      throttle.pay(bytes);
    }
    return batch;
  }

  @Override
  public void close() {
    ahead.cancel(true);
    // The scan may still be in use, so its own thread closes it.
    downloader.execute(scan::close);
  }
}
