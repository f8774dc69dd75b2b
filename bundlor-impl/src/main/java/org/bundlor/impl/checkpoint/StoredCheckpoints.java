package org.bundlor.impl.checkpoint;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Fields;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Write;
import org.bundlor.impl.cluster.Repositories;
import org.jspecify.annotations.Nullable;

/** The checkpoints of a document store. It needs no lease and no node store. */
public final class StoredCheckpoints implements Checkpoints {
  public static final String ID = "checkpoint";
  private static final String DATA = "data";

  private final DocumentStore store;
  private final Supplier<RevisionVector> head;

  /** Checkpoints of what the members have published. */
  public StoredCheckpoints(DocumentStore store) {
    this(store, () -> Repositories.root(store).vector(Fields.LAST_REV));
  }

  /** Checkpoints of what {@code head} gives, all of which must be published. */
  public StoredCheckpoints(DocumentStore store, Supplier<RevisionVector> head) {
    this.store = store;
    this.head = head;
  }

  @Override
  public Checkpoint create(Duration lifetime, Map<String, String> properties) {
    RevisionVector revisions = head.get();
    long expires = fromNow(lifetime);
    String text = CheckpointCodec.encode(revisions, expires, properties);
    String name = newName(revisions);
    while (!store.write(
        Table.SETTINGS, Write.update(ID).ifEntry(DATA, name, null).setEntry(DATA, name, text))) {
      if (store.write(Table.SETTINGS, Write.insert(ID).setEntry(DATA, name, text))) {
        break;
      }
      name = newName(revisions);
    }
    return new Checkpoint(name, revisions, Instant.ofEpochMilli(expires), properties);
  }

  /** Stores one more checkpoint beside existing ones, under a {@link #newName}. */
  public void add(Checkpoint checkpoint) {
    String name = checkpoint.name();
    String text =
        CheckpointCodec.encode(
            checkpoint.revisions(), checkpoint.expires().toEpochMilli(), checkpoint.properties());
    if (!store.write(
        Table.SETTINGS, Write.update(ID).ifEntry(DATA, name, null).setEntry(DATA, name, text))) {
      throw new BundlorException("There is a checkpoint %s already.".formatted(name));
    }
  }

  @Override
  public Optional<Checkpoint> find(String name) {
    return list().stream().filter(checkpoint -> checkpoint.name().equals(name)).findAny();
  }

  @Override
  public List<Checkpoint> list() {
    List<Checkpoint> checkpoints = new ArrayList<>();
    Document stored = store.find(Table.SETTINGS, ID);
    if (stored != null) {
      new TreeMap<>(stored.entries(DATA))
          .forEach(
              (name, text) -> {
                if (text != null) {
                  checkpoints.add(CheckpointCodec.decode(name, text, head));
                }
              });
    }
    return checkpoints;
  }

  @Override
  public boolean renew(String name, Duration lifetime) {
    String text = textOf(name);
    if (text == null) {
      return false;
    }
    Checkpoint old = CheckpointCodec.decode(Revision.parse(name), text, head);
    String renewed = CheckpointCodec.encode(old.revisions(), fromNow(lifetime), old.properties());
    return old.expires().isAfter(Instant.now())
        && (store.write(
                Table.SETTINGS,
                Write.update(ID).ifEntry(DATA, name, text).setEntry(DATA, name, renewed))
            || renew(name, lifetime));
  }

  @Override
  public boolean release(String name) {
    return textOf(name) != null
        && store.write(Table.SETTINGS, Write.update(ID).unsetEntry(DATA, name));
  }

  /** Also proves that the name is a stored key, before it goes into an update. */
  private @Nullable String textOf(String name) {
    Document stored = store.find(Table.SETTINGS, ID);
    return stored == null ? null : stored.entry(DATA, name);
  }

  /**
   * Oak's garbage collection keeps everything after the vector's entry for the member in the name,
   * so that member must have one. The counter is beyond any that the member itself would use.
   */
  public static String newName(RevisionVector revisions) {
    Revision newest = new Revision(0, 0, 0);
    for (Revision revision : revisions) {
      newest = revision.isAfter(newest) ? revision : newest;
    }
    int counter = ThreadLocalRandom.current().nextInt(0x1000, 0x10000);
    return new Revision(System.currentTimeMillis(), counter, newest.clusterId()).toString();
  }

  private static long fromNow(Duration lifetime) {
    long now = System.currentTimeMillis();
    return now + Math.min(TimeUnit.MILLISECONDS.convert(lifetime), Long.MAX_VALUE - now);
  }
}
