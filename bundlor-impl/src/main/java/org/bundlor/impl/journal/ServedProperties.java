package org.bundlor.impl.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalProperty;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalPropertyBuilder;
import org.apache.jackrabbit.oak.plugins.document.spi.JournalPropertyService;
import org.apache.jackrabbit.oak.spi.commit.CommitContext;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.SimpleCommitContext;
import org.bundlor.format.JournalEntry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The properties of Oak's {@link JournalPropertyService}s. Lucene has one, by which {@code nrt} and
 * {@code sync} indexes learn of other members' changes. A service that fails loses its property,
 * since the member must go on publishing and following.
 */
public final class ServedProperties implements JournalProperties {
  /** What the paths of the largest entry leave of a document, with some to spare. */
  private static final int MAX_BYTES = 3 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(ServedProperties.class);

  private final Supplier<List<JournalPropertyService>> services;
  private final Map<String, JournalPropertyBuilder<JournalProperty>> builders = new HashMap<>();

  /** It asks for the services at each addition, so that a new one misses no commit. */
  public ServedProperties(Supplier<List<JournalPropertyService>> services) {
    this.services = services;
  }

  @Override
  public void addCommit(CommitInfo commit) {
    add(
        (name, builder) ->
            builder.addProperty(
                commit.getInfo().get(CommitContext.NAME) instanceof CommitContext context
                    ? (JournalProperty) context.get(name)
                    : null));
  }

  @Override
  public Map<String, String> serialized() {
    Map<String, String> texts = new HashMap<>();
    forEachBuilder(
        (name, builder) -> {
          String text = builder.buildAsString();
          if (text == null) {
            return;
          }
          if (text.getBytes(UTF_8).length <= MAX_BYTES / builders.size()) {
            texts.put(name, text);
          } else {
            LOG.warn("The journal property {} is too large for its entry, and is left out", name);
          }
        });
    return texts;
  }

  @Override
  public void addEntry(JournalEntry entry) {
    add((name, builder) -> builder.addSerializedProperty(entry.property(name)));
  }

  @Override
  public Map<String, Object> info() {
    CommitContext context = new SimpleCommitContext();
    forEachBuilder((name, builder) -> context.set(name, builder.build()));
    return Map.of(CommitContext.NAME, context);
  }

  @SuppressWarnings("unchecked") // Oak's interface returns a raw type.
  private void add(BiConsumer<String, JournalPropertyBuilder<JournalProperty>> addition) {
    for (JournalPropertyService service : services.get()) {
      try {
        String name = service.getName();
        addition.accept(name, builders.computeIfAbsent(name, unused -> service.newBuilder()));
      } catch (RuntimeException e) {
        LOG.error("The journal property service {} failed, and is passed over", service, e);
      }
    }
  }

  private void forEachBuilder(BiConsumer<String, JournalPropertyBuilder<JournalProperty>> action) {
    builders.forEach(
        (name, builder) -> {
          try {
            action.accept(name, builder);
          } catch (RuntimeException e) {
            LOG.error("The journal property {} cannot be built, and is left out", name, e);
          }
        });
  }
}
