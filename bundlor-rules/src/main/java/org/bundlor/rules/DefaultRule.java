package org.bundlor.rules;

import java.util.List;
import org.apache.jackrabbit.oak.spi.lifecycle.RepositoryInitializer;
import org.apache.jackrabbit.oak.spi.state.NodeBuilder;
import org.bundlor.format.BundlePattern;
import org.osgi.service.component.annotations.Component;

/** Makes a new repository keep each file in one document. It runs after Oak's initial content. */
@Component(name = "org.bundlor.DefaultRule")
public final class DefaultRule implements RepositoryInitializer {
  @Override
  public void initialize(NodeBuilder root) {
    // Oak runs initializers at every start, all of them on one builder.
    if (!root.getBaseState().hasChildNode("jcr:system")) {
      RuleLocation.OAK.write(root, "nt:file", BundlePattern.of(List.of("jcr:content")));
    }
  }
}
