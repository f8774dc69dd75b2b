package org.bundlor.it.suites;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.jackrabbit.oak.plugins.document.DocumentNodeStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.testing.OakStores;
import org.bundlor.testing.TestMongo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Why Bundlor refuses names that oak-jcr's tests expect it to accept. */
@Tag("mongo")
class OakSurrogateTest {
  @AutoClose private final TestMongo mongo = TestMongo.fresh();

  @Test
  void oakKeepsHalfASurrogatePairOnlyInItsCache() {
    String name = "foo" + Character.MIN_HIGH_SURROGATE;
    DocumentNodeStore writer = OakStores.open(mongo.uri());
    try {
      NodeState root = OakStores.commit(writer, builder -> builder.child("parent").child(name));
      assertThat(root.getChildNode("parent").hasChildNode(name)).isTrue();
    } finally {
      writer.dispose();
    }

    DocumentNodeStore restarted = OakStores.openReadOnly(mongo.uri());
    try {
      NodeState parent = restarted.getRoot().getChildNode("parent");
      assertThat(parent.getChildNodeNames()).containsExactly("foo\uFFFD");
      assertThat(parent.hasChildNode(name)).isFalse();
    } finally {
      restarted.dispose();
    }
  }
}
