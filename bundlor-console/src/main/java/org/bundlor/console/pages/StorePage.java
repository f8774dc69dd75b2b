package org.bundlor.console.pages;

import jakarta.servlet.Servlet;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.felix.webconsole.servlet.ServletConstants;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.console.Services;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Health, members, checkpoints, caches, commits and garbage collection. */
@Component(
    name = "org.bundlor.StorePage",
    service = Servlet.class,
    property = {
      ServletConstants.PLUGIN_LABEL + "=bundlor-store",
      ServletConstants.PLUGIN_TITLE + "=Store",
      ServletConstants.PLUGIN_CSS_REFERENCES + "=/bundlor-store/res/bundlor.css",
      Page.CATEGORY
    })
public final class StorePage extends Page {
  private static final long serialVersionUID = 1;

  private record CheckpointRow(
      String name, Instant created, Instant expires, Map<String, String> properties) {
    static CheckpointRow of(Checkpoint checkpoint) {
      return new CheckpointRow(
          checkpoint.name(),
          checkpoint.created(),
          checkpoint.expires(),
          new TreeMap<>(checkpoint.properties()));
    }
  }

  private final transient Services services;

  @Activate
  public StorePage(@Reference Services services) {
    super("store");
    this.services = services;
  }

  @Override
  Map<String, Function<Parameters, Object>> queries() {
    return Map.of(
        "health", none -> services.health(),
        "status", none -> services.monitor().status(),
        "members", none -> services.monitor().members(),
        "checkpoints",
            none -> services.checkpoints().list().stream().map(CheckpointRow::of).toList(),
        "garbage", none -> services.garbage().status());
  }

  @Override
  Map<String, Consumer<Parameters>> actions() {
    return Map.of(
        "collect", none -> services.garbage().start(),
        "cancel", none -> services.garbage().cancel());
  }
}
