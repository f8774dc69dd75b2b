package org.bundlor.api.store;

import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.bundlor.format.Document;
import org.bundlor.format.Guard;
import org.bundlor.format.IdRange;
import org.bundlor.format.Write;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Holds a repository's documents. It caches nothing and knows nothing of revisions.
 *
 * <p>Any thread may call it. A read sees every write that returned before it began. A write is
 * atomic for one document and no more, and is durable once it has returned. Ids are ordered by
 * their UTF-8 bytes. No document exceeds {@link Document#MAX_BYTES}. Opening and reading change
 * nothing, not even in an empty store. Every method throws {@link StoreException} if the back end
 * fails.
 */
@ConsumerType
public interface DocumentStore extends AutoCloseable {
  /** A deadline that never passes. */
  long NO_DEADLINE = Long.MAX_VALUE;

  @Nullable Document find(Table table, String id);

  /** The documents that exist among these, in any order, in as few round trips as can be. */
  List<Document> find(Table table, Collection<String> ids);

  /**
   * What one round trip brings of the documents that have one of the ids or lie in one of the
   * ranges: at most {@code limit}, and about {@link Document#MAX_BYTES}. No two of the ids and
   * ranges overlap. A range by itself is read by ascending id, anything else in any order.
   */
  Page page(Table table, Collection<String> ids, List<IdRange> ranges, int limit);

  /** The first documents of a range, by ascending id. Fewer than {@code limit} means all. */
  List<Document> query(Table table, IdRange range, int limit);

  /**
   * Every document that passes all conditions, in any order and in flat memory, through an index
   * where Oak's format has one. A document that passes throughout the scan comes at least once. The
   * caller may write between two documents, and may take long over it.
   */
  Scan scan(Table table, List<Guard> conditions);

  /**
   * Applies writes one after the other until one is refused, and applies none after that one. A
   * batch of ordinary size takes one round trip, unless the store is {@link Topology#SHARDED}. It
   * may write one document several times.
   *
   * @param deadline milliseconds since 1970 on the back end's clock. A batch that reaches the back
   *     end later is refused from its first write on. This fences a member that lost its lease. If
   *     the store is sharded, the batch can then take as long again as it had to get there.
   * @return how many were applied
   */
  int writeInOrder(Table table, List<Write> writes, long deadline);

  /**
   * Applies each write that is not refused, in any order. They name different documents. The state
   * that made a write be refused is as durable as a write. If it throws, any of them may have been
   * applied, or may still be.
   *
   * @param deadline as in {@link #writeInOrder}
   * @return the positions of those that were refused
   */
  BitSet writeEach(Table table, List<Write> writes, long deadline);

  /** Applies one write, with no deadline, and tells whether it was accepted. */
  default boolean write(Table table, Write write) {
    return writeEach(table, List.of(write), NO_DEADLINE).isEmpty();
  }

  /**
   * Readies an empty store for its first node, with the indexes that Oak expects. It leaves a store
   * that has nodes alone.
   */
  void prepare();

  /** The back end's clock, in milliseconds since 1970. */
  long currentTimeMillis();

  /** Whether other processes can use the store while this one has it open. */
  boolean isShared();

  /** Tells what {@link #writeInOrder} costs beside {@link #writeEach}. */
  default Topology topology() {
    return Topology.SERIAL;
  }

  /** Where the store is, for messages. It holds no password. */
  String location();

  @Override
  void close();

  /** How a store carries out a batch. */
  enum Topology {
    /** One write after another. Order is free. */
    SERIAL,
    /** Ordered writes share a round trip. Those without an order can run side by side. */
    PARALLEL,
    /** Each server has a part. Every ordered write takes a round trip of its own. */
    SHARDED
  }

  /**
   * Some documents.
   *
   * @param complete whether there are surely no more. If not, there is at least one here.
   */
  record Page(List<Document> documents, boolean complete) {}

  /** A scan under way, for one thread. */
  interface Scan extends AutoCloseable {
    /** The next document, or null at the end. */
    @Nullable Document next();

    @Override
    void close();
  }
}
