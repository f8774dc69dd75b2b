package org.bundlor.impl.osgi;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongConsumer;
import org.apache.jackrabbit.oak.api.CommitFailedException;
import org.apache.jackrabbit.oak.osgi.OsgiWhiteboard;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalPropertyService;
import org.apache.jackrabbit.oak.plugins.document.spi.lease.LeaseFailureHandler;
import org.apache.jackrabbit.oak.spi.blob.BlobStore;
import org.apache.jackrabbit.oak.spi.state.NodeState;
import org.apache.jackrabbit.oak.spi.whiteboard.Registration;
import org.apache.jackrabbit.oak.spi.whiteboard.Whiteboard;
import org.apache.jackrabbit.oak.spi.whiteboard.WhiteboardUtils;
import org.apache.jackrabbit.oak.stats.StatisticsProvider;
import org.bundlor.api.BundlorException;
import org.bundlor.api.bundling.BundlingRules;
import org.bundlor.api.bundling.RuleSet;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.api.store.StoreMonitor;
import org.bundlor.impl.BundlorNodeStore;
import org.bundlor.impl.StoreSettings;
import org.bundlor.impl.journal.ServedProperties;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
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
  private static final long SAMPLE_SECONDS = 5;

  @ObjectClassDefinition(
      name = "Bundlor node store",
      description = "Runs the repository on the document store. Saving restarts it.")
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

  @Reference(
      cardinality = ReferenceCardinality.OPTIONAL,
      policyOption = ReferencePolicyOption.GREEDY)
  private volatile @Nullable StatisticsProvider statistics;

  @Reference private volatile List<JournalPropertyService> journalServices = List.of();

  private final StoreMetrics metrics =
      new StoreMetrics(() -> Objects.requireNonNullElse(statistics, StatisticsProvider.NOOP));

  private final DocumentStore documents;
  private final BlobStore blobs;
  private @Nullable BundlorNodeStore store;
  private @Nullable StoreServices services;
  private List<Registration> monitoring = List.of();

  @Activate
  public NodeStoreComponent(
      @Reference DocumentStore documents,
      @Reference(
              cardinality = ReferenceCardinality.AT_LEAST_ONE,
              policyOption = ReferencePolicyOption.GREEDY,
              target = "(!(split.blobstore=*))")
          List<BlobStore> blobStores) {
    // Start order would choose, and binaries in the wrong one are lost to the other members.
    if (blobStores.size() > 1) {
      throw new BundlorException(
          "Several blob stores are published. Keep the one that holds the repository's binaries:"
              + " set publishBlobStore=false on the document store, or remove the other and"
              + " restart the node store.");
    }
    this.documents = documents;
    blobs = blobStores.get(0);
  }

  @Activate
  synchronized void activate(BundleContext context, Config config) {
    StoreSettings settings =
        StoreSettings.defaults()
            .withLease(Duration.ofSeconds(config.leaseSeconds()))
            .withJournalProperties(() -> new ServedProperties(() -> journalServices))
            .withOnLeaseLost(cause -> leaseLost());
    if (config.cacheMiB() != 0) {
      settings = settings.withCacheBytes((long) config.cacheMiB() << 20);
    }
    store = BundlorNodeStore.open(documents, blobs, new CurrentRules(), settings);
    MergeTimes merges = new MergeTimes();
    store.onMerge(((LongConsumer) merges::add).andThen(metrics::merged));
    services = new StoreServices(context, store);
    try {
      monitoring = publish(new MemberMonitor(store, documents, settings.lease(), merges), context);
      services.publish(blobs, config.publishMounts());
    } catch (RuntimeException e) {
      deactivate();
      throw e;
    }
  }

  @Deactivate
  synchronized void deactivate() {
    monitoring.forEach(Registration::unregister);
    withdraw();
  }

  private List<Registration> publish(StoreMonitor monitor, BundleContext context) {
    Whiteboard whiteboard = new OsgiWhiteboard(context);
    return List.of(
        whiteboard.register(StoreMonitor.class, monitor, Map.of()),
        whiteboard.register(
            StoreMBean.class,
            new StoreBean(monitor),
            Map.of("jmx.objectname", "org.bundlor:type=Store")),
        WhiteboardUtils.scheduleWithFixedDelay(
            whiteboard, () -> metrics.sample(monitor.status()), SAMPLE_SECONDS));
  }

  /** Stops the repository until the component is started again. Monitoring stays, to say why. */
  private synchronized void withdraw() {
    try {
      if (services != null) {
        services.close();
      }
    } finally {
      if (store != null) {
        store.close();
        store = null;
      }
    }
  }

  private void leaseLost() {
    LeaseFailureHandler handler = leaseFailureHandler;
    if (handler == null) {
      withdraw();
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
