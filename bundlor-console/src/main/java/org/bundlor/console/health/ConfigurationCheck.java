package org.bundlor.console.health;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.felix.hc.api.FormattingResultLog;
import org.apache.felix.hc.api.HealthCheck;
import org.bundlor.api.Components;
import org.bundlor.api.bundling.BundlingRules;
import org.osgi.framework.BundleContext;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.cm.ConfigurationEvent;
import org.osgi.service.cm.ConfigurationListener;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentConfigurationDTO;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.osgi.service.metatype.MetaTypeService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Names each component that failed or waits, and each wrong setting. It logs the latter too. */
@Component(
    name = "org.bundlor.ConfigurationCheck",
    service = {HealthCheck.class, ConfigurationListener.class},
    immediate = true,
    property = {
      HealthCheck.NAME + "=Bundlor configuration",
      HealthCheck.MBEAN_NAME + "=bundlorConfiguration",
      Check.TAGGED
    })
public final class ConfigurationCheck extends Check implements ConfigurationListener {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigurationCheck.class);
  private static final String NODE_STORE = "org.bundlor.NodeStore";

  @Reference private volatile List<BundlingRules> rules = List.of();

  private final ServiceComponentRuntime runtime;
  private final SettingMistakes mistakes;

  @Activate
  public ConfigurationCheck(
      BundleContext context,
      @Reference ServiceComponentRuntime runtime,
      @Reference ConfigurationAdmin admin,
      @Reference MetaTypeService metatype) {
    this.runtime = runtime;
    mistakes = new SettingMistakes(context, admin, metatype);
    logMistakes(pid -> true);
  }

  @Override
  public void configurationEvent(ConfigurationEvent event) {
    if (event.getType() == ConfigurationEvent.CM_UPDATED
        && event.getPid().startsWith(SettingMistakes.NAMESPACE)) {
      logMistakes(event.getPid()::equals);
    }
  }

  @Override
  void examine(FormattingResultLog log) {
    boolean hasNodeStore = false;
    for (ComponentDescriptionDTO description : runtime.getComponentDescriptionDTOs()) {
      if (description.implementationClass.startsWith(SettingMistakes.NAMESPACE)) {
        for (var component : runtime.getComponentConfigurationDTOs(description)) {
          hasNodeStore |= description.name.equals(NODE_STORE);
          examine(component, log);
        }
      }
    }
    if (!hasNodeStore) {
      log.critical("Start the bundle org.bundlor.impl, and enable its component {}.", NODE_STORE);
    }
    mistakes.find(pid -> true).forEach(mistake -> log.warn("{}", mistake));
    rules.forEach(source -> source.refusals().forEach(refusal -> log.warn("{}", refusal)));
    if (!log.iterator().hasNext()) {
      log.info("Every configured component runs.");
    }
  }

  private static void examine(ComponentConfigurationDTO component, FormattingResultLog log) {
    String name = component.description.name;
    if (component.failure != null) {
      log.critical(
          "{} did not start: {} Saving its configuration starts it again.",
          name,
          Components.reasonIn(component.failure));
    } else if (component.state == ComponentConfigurationDTO.UNSATISFIED_REFERENCE) {
      if (name.equals(NODE_STORE)) {
        log.critical(
            "{} waits for the services {}. Configure org.bundlor.EmbeddedStore or"
                + " org.bundlor.MongoStore, and a blob store unless that publishes one.",
            name,
            awaitedBy(component));
      } else {
        log.warn("{} waits for the services {}.", name, awaitedBy(component));
      }
    }
  }

  private static List<String> awaitedBy(ComponentConfigurationDTO component) {
    List<String> names =
        Arrays.stream(component.unsatisfiedReferences).map(unmet -> unmet.name).toList();
    return Arrays.stream(component.description.references)
        .filter(reference -> names.contains(reference.name))
        .map(reference -> reference.interfaceName.replaceFirst(".*\\.", ""))
        .toList();
  }

  private void logMistakes(Predicate<String> pids) {
    mistakes.find(pids).forEach(mistake -> LOG.warn("{}", mistake));
  }
}
