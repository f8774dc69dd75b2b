package org.bundlor.download;

import java.time.Duration;
import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.Download;
import org.bundlor.api.mongo.MongoUri;

/** Downloads from a MongoDB database. It holds no connection between downloads. */
public final class MongoDownloader implements DocumentSource {
  private final MongoUri uri;
  private final Patience patience;

  /**
   * How long a download waits.
   *
   * @param outage for one read to succeed, over all its attempts
   * @param lag for a secondary to catch up, before it turns to the primary
   */
  public record Patience(Duration outage, Duration lag) {
    public static final Patience DEFAULT =
        new Patience(Duration.ofMinutes(5), Duration.ofSeconds(20));
  }

  public MongoDownloader(MongoUri uri) {
    this(uri, Patience.DEFAULT);
  }

  public MongoDownloader(MongoUri uri, Patience patience) {
    this.uri = uri;
    this.patience = patience;
  }

  @Override
  public Download open(Progress progress) {
    return new MongoDownload(Reads.open(uri, patience, progress));
  }
}
