package org.bundlor.impl.cluster;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreException;
import org.bundlor.api.store.Table;
import org.bundlor.format.Document;
import org.bundlor.format.Guard;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.jspecify.annotations.Nullable;

/** A member's access to the store: refused once its lease has ended, with a deadline on writes. */
public record LeasedStore(DocumentStore store, Lease lease) implements DocumentStore {
  /** With one deadline for all its writes, a large commit to a slow store would always be late. */
  private static final int WRITES_PER_DEADLINE = 2000;

  @Override
  public @Nullable Document find(Table table, String id) {
    lease.check();
    return store.find(table, id);
  }

  @Override
  public List<Document> find(Table table, Collection<String> ids) {
    lease.check();
    return store.find(table, ids);
  }

  @Override
  public Page page(Table table, Collection<String> ids, List<IdRange> ranges, int limit) {
    lease.check();
    return store.page(table, ids, ranges, limit);
  }

  @Override
  public List<Document> query(Table table, IdRange range, int limit) {
    lease.check();
    return store.query(table, range, limit);
  }

  @Override
  public Scan scan(Table table, List<Guard> conditions) {
    lease.check();
    return store.scan(table, conditions);
  }

  @Override
  public int writeInOrder(Table table, List<Write> writes, long deadline) {
    return store.writeInOrder(table, writes, Math.min(deadline, lease.deadline()));
  }

  /** Here a refusal always means a guard: callers take it as an answer, and do not try again. */
  @Override
  public BitSet writeEach(Table table, List<Write> writes, long deadline) {
    lease.check();
    BitSet refused = new BitSet();
    for (int from = 0; from < writes.size(); from += WRITES_PER_DEADLINE) {
      int offset = from;
      List<Write> some = writes.subList(from, Math.min(writes.size(), from + WRITES_PER_DEADLINE));
      writeInTime(table, some, Math.min(deadline, lease.deadline())).stream()
          .forEach(position -> refused.set(offset + position));
    }
    return refused;
  }

  private BitSet writeInTime(Table table, List<Write> writes, long limit) {
    BitSet refused = store.writeEach(table, writes, limit);
    if (!refused.isEmpty() && store.currentTimeMillis() >= limit) {
      throw new StoreException(
          "A write took too long to reach " + location() + "; check the network and its load",
          null);
    }
    return refused;
  }

  @Override
  public void prepare() {
    store.prepare();
  }

  @Override
  public long currentTimeMillis() {
    return store.currentTimeMillis();
  }

  @Override
  public boolean isShared() {
    return store.isShared();
  }

  @Override
  public Topology topology() {
    return store.topology();
  }

  @Override
  public String location() {
    return store.location();
  }

  /** The store belongs to whoever opened it. */
  @Override
  public void close() {}
}
