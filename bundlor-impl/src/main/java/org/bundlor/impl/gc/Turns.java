package org.bundlor.impl.gc;

import java.time.Duration;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Write;

/**
 * Gives each scheduled collection to one member: the first that asks once it is due. The time of
 * the last is stored, so a restart neither skips nor repeats one.
 */
public record Turns(DocumentStore store, Duration interval) {
  private static final String ID = "bundlorGC";
  private static final String LAST_START = "lastStart";

  /** Whether a collection is due, and this caller is the one to run it. */
  public boolean take() {
    long now = store.currentTimeMillis();
    Document last = store.find(Table.SETTINGS, ID);
    if (last == null) {
      return store.write(Table.SETTINGS, Write.insert(ID).set(LAST_START, now));
    }
    return now - last.number(LAST_START) >= interval.toMillis()
        && store.write(Table.SETTINGS, Write.updateUnchanged(last).set(LAST_START, now));
  }
}
