package org.apache.jackrabbit.oak;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.apache.jackrabbit.oak.fixture.NodeStoreFixture;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.bundlor.it.suites.Stores;

/**
 * Oak's tests have no hook for another store. They get theirs from a class of this name, so this
 * one comes first on the class path. They excuse some of Oak's stores by comparing with these
 * fields; ours equals none of them, and so is excused nothing.
 */
public final class NodeStoreFixtures {
  /** One test opens its store through this field. */
  public static final NodeStoreFixture SEGMENT_TAR =
      new NodeStoreFixture() {
        @Override
        public NodeStore createNodeStore() {
          return Stores.FIXTURE.createNodeStore();
        }
      };

  public static final NodeStoreFixture SEGMENT_AWS = null;
  public static final NodeStoreFixture SEGMENT_AZURE = null;
  public static final NodeStoreFixture MEMORY_NS = null;
  public static final NodeStoreFixture DOCUMENT_NS = null;
  public static final NodeStoreFixture DOCUMENT_MEM = null;
  public static final NodeStoreFixture DOCUMENT_RDB = null;
  public static final NodeStoreFixture COMPOSITE_MEM = null;
  public static final NodeStoreFixture COMPOSITE_SEGMENT = null;
  public static final NodeStoreFixture COW_DOCUMENT = null;

  private NodeStoreFixtures() {}

  public static Collection<Object[]> asJunitParameters(Set<?> wanted) {
    return List.<Object[]>of(new Object[] {Stores.FIXTURE});
  }
}
