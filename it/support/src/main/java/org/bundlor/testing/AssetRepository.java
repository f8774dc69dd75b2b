package org.bundlor.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.jackrabbit.oak.plugins.memory.EmptyNodeState.EMPTY_NODE;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.jackrabbit.oak.InitialContent;
import org.apache.jackrabbit.oak.Oak;
import org.apache.jackrabbit.oak.api.ContentSession;
import org.apache.jackrabbit.oak.plugins.index.property.PropertyIndexEditorProvider;
import org.apache.jackrabbit.oak.plugins.index.reference.ReferenceEditorProvider;
import org.apache.jackrabbit.oak.plugins.memory.MemoryNodeStore;
import org.apache.jackrabbit.oak.plugins.name.NamespaceEditorProvider;
import org.apache.jackrabbit.oak.plugins.nodetype.TypeEditorProvider;
import org.apache.jackrabbit.oak.plugins.nodetype.write.NodeTypeRegistry;
import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.apache.jackrabbit.oak.spi.security.OpenSecurityProvider;
import org.apache.jackrabbit.oak.spi.state.ApplyDiff;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.state.NodeStore;

/**
 * Oak's initial content with the type and the rules of {@link Assets}, for any number of stores.
 */
public final class AssetRepository {
  private final NodeState content;

  /** Makes the content in memory. {@code more} runs after Oak's own initializer. */
  public AssetRepository(RepositoryInitializer more) {
    NodeStore memory = new MemoryNodeStore();
    Oak oak =
        new Oak(memory)
            .with(new InitialContent())
            .with(more)
            .with(new OpenSecurityProvider())
            .with(new NamespaceEditorProvider())
            .with(new TypeEditorProvider())
            .with(new PropertyIndexEditorProvider())
            .with(new ReferenceEditorProvider());
    try (ContentSession session = oak.createContentSession()) {
      var types = new ByteArrayInputStream(Assets.CND.getBytes(UTF_8));
      NodeTypeRegistry.register(session.getLatestRoot(), types, "assets");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    content = memory.getRoot();
  }

  /** Fills an empty store. No lane has run in it. */
  public void createIn(NodeStore store) {
    OakStores.commit(
        store, root -> content.compareAgainstBaseState(EMPTY_NODE, new ApplyDiff(root)));
    OakStores.setRules(store, Assets.RULES);
  }
}
