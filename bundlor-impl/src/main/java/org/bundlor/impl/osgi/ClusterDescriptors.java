package org.bundlor.impl.osgi;

import java.util.Arrays;
import javax.jcr.Value;
import org.apache.jackrabbit.oak.api.Descriptors;
import org.apache.jackrabbit.oak.spi.cluster.ClusterRepositoryInfo;
import org.apache.jackrabbit.value.StringValue;
import org.bundlor.impl.BundlorNodeStore;
import org.jspecify.annotations.Nullable;

/** The two repository descriptors from which Sling's discovery builds its topology. */
final class ClusterDescriptors implements Descriptors {
  private static final String ID = ClusterRepositoryInfo.OAK_CLUSTERID_REPOSITORY_DESCRIPTOR_KEY;
  private static final String VIEW = "oak.discoverylite.clusterview";

  private final BundlorNodeStore store;
  private final String repositoryId;

  ClusterDescriptors(BundlorNodeStore store, String repositoryId) {
    this.store = store;
    this.repositoryId = repositoryId;
  }

  @Override
  public String[] getKeys() {
    return new String[] {ID, VIEW};
  }

  @Override
  public boolean isStandardDescriptor(String key) {
    return false;
  }

  @Override
  public boolean isSingleValueDescriptor(String key) {
    return Arrays.asList(getKeys()).contains(key);
  }

  /** Discovery polls the view every few seconds, so it needs no thread of its own. */
  @Override
  public @Nullable Value getValue(String key) {
    return switch (key) {
      case ID -> new StringValue(repositoryId);
      case VIEW -> new StringValue(store.clusterView().toJson(repositoryId));
      default -> null;
    };
  }

  @Override
  public Value @Nullable [] getValues(String key) {
    Value value = getValue(key);
    return value == null ? null : new Value[] {value};
  }
}
