package org.bundlor.lucene;

import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.osgi.service.component.annotations.Component;

/** Adds the {@link FileIndex} to a repository that the container creates, and to no other. */
@Component(name = "org.bundlor.FileIndex")
public final class FileIndexComponent implements RepositoryInitializer {
  @Override
  public void initialize(NodeBuilder root) {
    // Oak runs initializers at every start, all of them on one builder.
    if (!root.getBaseState().hasChildNode("jcr:system")) {
      new FileIndex().initialize(root);
    }
  }
}
