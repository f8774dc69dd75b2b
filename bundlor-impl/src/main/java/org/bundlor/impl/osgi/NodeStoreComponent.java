package org.bundlor.impl.osgi;

import java.time.Duration;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.plugins.document.spi.lease.LeaseFailureHandler;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.ComponentContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicyOption;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Runs the node store on whichever document store and blob store are published. */
@Component(
    name = NodeStoreComponent.PID,
    service = {})
@Designate(ocd = NodeStoreComponent.Config.class)
public final class NodeStoreComponent {
  static final String PID = "org.bundlor.NodeStore";

  @ObjectClassDefinition(name = "Bundlor node store")
  public @interface Config {
    @AttributeDefinition(
        name = "Cache (MiB)",
        description = "Heap for all caches. 0 means 256, or a quarter of the heap if that is less.",
        min = "0")
    int cacheMiB() default 0;

    @AttributeDefinition(
        name = "Lease (s)",
        description = "How long the other members wait for this one before they recover it.",
        min = "3")
    int leaseSeconds() default 120;

    @AttributeDefinition(
        name = "Default mounts",
        description = "Publish Oak's default MountInfoProvider. Turn off if another bundle does.")
    boolean publishMounts() default true;
  }

  @Reference(
      cardinality = ReferenceCardinality.OPTIONAL,
      policyOption = ReferencePolicyOption.GREEDY)
  private volatile @Nullable BundlingRules rules;

  @Reference(
      cardinality = ReferenceCardinality.OPTIONAL,
      policyOption = ReferencePolicyOption.GREEDY)
  private volatile @Nullable LeaseFailureHandler leaseFailureHandler;

  private final DocumentStore documents;
  private final BlobStore blobs;
  private @Nullable BundlorNodeStore store;
  private @Nullable StoreServices services;

  @Activate
  public NodeStoreComponent(@Reference DocumentStore documents, @Reference BlobStore blobs) {
    this.documents = documents;
    this.blobs = blobs;
  }

  @Activate
  void activate(ComponentContext context, Config config) {
    StoreSettings settings =
        StoreSettings.defaults()
            .withLease(Duration.ofSeconds(config.leaseSeconds()))
            .withOnLeaseLost(cause -> leaseLost(context));
    if (config.cacheMiB() != 0) {
      settings = settings.withCacheBytes((long) config.cacheMiB() << 20);
    }
    store = BundlorNodeStore.open(documents, blobs, new CurrentRules(), settings);
    services = new StoreServices(context.getBundleContext(), store);
    try {
      services.publish(blobs, config.publishMounts());
    } catch (RuntimeException e) {
      deactivate();
      throw e;
    }
  }

  @Deactivate
  void deactivate() {
    try {
      if (services != null) {
        services.close();
      }
    } finally {
      if (store != null) {
        store.close();
      }
    }
  }

  /** Withdrawing the services stops the repository, until the bundle is started again. */
  private void leaseLost(ComponentContext context) {
    LeaseFailureHandler handler = leaseFailureHandler;
    if (handler == null) {
      context.disableComponent(PID);
    } else {
      handler.handleLeaseFailure();
    }
  }

  /** Lets the rules come and go while the store runs. */
  private final class CurrentRules implements BundlingRules {
    @Override
    public RuleSet rulesAt(NodeState root) {
      return current().rulesAt(root);
    }

    @Override
    public void validate(NodeState before, NodeState after) throws CommitFailedException {
      current().validate(before, after);
    }

    private BundlingRules current() {
      BundlingRules bound = rules;
      return bound == null ? BundlingRules.NONE : bound;
    }
  }
}
