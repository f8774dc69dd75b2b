package org.bundlor.console.health;

import java.util.List;
import org.apache.felix.hc.api.FormattingResultLog;
import org.apache.felix.hc.api.HealthCheck;
import org.apache.jackrabbit.oak.plugins.blob.SharedDataStore;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Whether the document store and the data store answer, and the former's clock agrees with ours.
 */
@Component(
    name = "org.bundlor.BackEndCheck",
    service = HealthCheck.class,
    immediate = true,
    property = {
      HealthCheck.NAME + "=Bundlor back end",
      HealthCheck.MBEAN_NAME + "=bundlorBackEnd",
      Check.TAGGED
    })
public final class BackEndCheck extends Check {
  /** What a member's start allows. */
  private static final long MAX_SKEW_MILLIS = 2000;

  /** A short list, with one record for each repository that uses the data store. */
  private static final String REPOSITORY_MARKS = "repository";

  @Reference private volatile List<DocumentStore> stores = List.of();

  @Reference private volatile List<BlobStore> blobStores = List.of();

  @Override
  void examine(FormattingResultLog log) {
    List<DocumentStore> all = stores;
    if (all.isEmpty()) {
      log.critical("No document store is open. The check of the configuration says why.");
    } else if (all.size() > 1) {
      log.warn("Several document stores are open, and only one is used. Configure just one.");
    }
    all.forEach(store -> examine(store, log));
    blobStores.forEach(blobs -> examine(blobs, log));
  }

  /** Binaries in MongoDB need no probe of their own: they share the document store's connection. */
  static void examine(BlobStore blobs, FormattingResultLog log) {
    if (blobs instanceof SharedDataStore data && data.getType() == SharedDataStore.Type.SHARED) {
      long sent = System.currentTimeMillis();
      try {
        if (data.getAllMetadataRecords(REPOSITORY_MARKS).isEmpty()) {
          log.critical(
              "The data store lacks the mark that the node store leaves at its start. If that is"
                  + " running, check that the folder is mounted or the bucket is there.");
        } else {
          log.info("The data store answered in {} ms.", System.currentTimeMillis() - sent);
        }
      } catch (RuntimeException e) {
        log.critical("The data store cannot be read: {}", e.getMessage());
      }
    }
  }

  private static void examine(DocumentStore store, FormattingResultLog log) {
    long sent = System.currentTimeMillis();
    store.find(Table.SETTINGS, "version");
    long answered = System.currentTimeMillis();
    log.info("{} answered in {} ms.", store.location(), answered - sent);
    long theirs = store.currentTimeMillis();
    // Their clock was read at some time between two readings of ours.
    long skew = Math.max(answered - theirs, theirs - System.currentTimeMillis());
    if (skew > MAX_SKEW_MILLIS) {
      log.warn(
          "Its clock is {} s off this host's. Synchronise them, or the next start is refused.",
          skew / 1000);
    }
  }
}
