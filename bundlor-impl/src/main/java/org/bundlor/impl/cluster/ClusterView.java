package org.bundlor.impl.cluster;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.jackrabbit.oak.commons.json.JsopBuilder;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Revision;
import org.bundlor.format.RevisionVector;
import org.bundlor.format.Write;
import org.jspecify.annotations.Nullable;

/**
 * The visible members, as Sling's discovery elects a leader from them. Its sequence number is kept
 * in the document that Oak's members use, so that a mixed cluster agrees on it.
 *
 * @param deactivating members that have stopped, but whose last commits this one cannot see yet
 * @param settled false while the view will change again under the same number
 */
public record ClusterView(
    long sequence,
    boolean settled,
    int me,
    List<Integer> active,
    List<Integer> deactivating,
    List<Integer> inactive) {

  private static final String ID = "clusterView";
  private static final String SEQUENCE = "seqNum";
  private static final String ACTIVE = "active";
  private static final String RECOVERING = "recovering";
  private static final String INACTIVE = "inactive";

  /** Reads the leases, and gives the view a new number if they no longer match the stored one. */
  public static ClusterView establish(DocumentStore store, int me, RevisionVector head) {
    while (true) {
      // Read first, so that older leases never replace a newer view.
      Document stored = store.find(Table.SETTINGS, ID);
      List<Integer> active = new ArrayList<>();
      List<Integer> recovering = new ArrayList<>();
      List<Integer> inactive = new ArrayList<>();
      List<Integer> behind = new ArrayList<>();
      long now = System.currentTimeMillis();
      for (MemberEntry entry : MemberEntry.all(store)) {
        if (!entry.isInvisible()) {
          (entry.isLive(now) ? active : entry.isActive() ? recovering : inactive).add(entry.id());
          Revision last = entry.lastPublished();
          if (!entry.isActive() && last != null && !head.covers(last)) {
            behind.add(entry.id());
          }
        }
      }
      long sequence = stored == null ? 0 : stored.number(SEQUENCE);
      if (stored != null
          && ids(stored, ACTIVE).equals(active)
          && ids(stored, RECOVERING).equals(recovering)
          && ids(stored, INACTIVE).equals(inactive)) {
        inactive.removeAll(behind);
        recovering.addAll(behind);
        return new ClusterView(sequence, behind.isEmpty(), me, active, recovering, inactive);
      }
      store.write(
          Table.SETTINGS,
          (stored == null ? Write.insert(ID) : Write.update(ID).ifField(SEQUENCE, sequence))
              .set(SEQUENCE, sequence + 1)
              .set(ACTIVE, text(active))
              .set(RECOVERING, text(recovering))
              .set(INACTIVE, text(inactive))
              .set("created", Instant.now().truncatedTo(ChronoUnit.MILLIS).toString())
              .set("creator", (long) me));
    }
  }

  /** The value of the repository descriptor {@code oak.discoverylite.clusterview}. */
  public String toJson(String repositoryId) {
    JsopBuilder json = new JsopBuilder().object();
    json.key("seq").value(sequence).key("final").value(settled);
    json.key("id").value(repositoryId).key("me").value(me);
    json.key(ACTIVE).encodedValue(array(active));
    json.key("deactivating").encodedValue(array(deactivating));
    json.key(INACTIVE).encodedValue(array(inactive));
    return json.endObject().toString();
  }

  private static String array(List<Integer> ids) {
    return ids.stream().map(String::valueOf).collect(Collectors.joining(",", "[", "]"));
  }

  private static @Nullable String text(List<Integer> ids) {
    return ids.isEmpty()
        ? null
        : ids.stream().map(String::valueOf).collect(Collectors.joining(","));
  }

  private static List<Integer> ids(Document view, String field) {
    String text = view.string(field);
    return text == null || text.isEmpty()
        ? List.of()
        : Arrays.stream(text.split(",")).map(Integer::valueOf).sorted().toList();
  }
}
