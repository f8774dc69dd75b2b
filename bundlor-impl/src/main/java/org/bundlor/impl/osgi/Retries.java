package org.bundlor.impl.osgi;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.runtime.ServiceComponentRuntime;
import org.osgi.service.component.runtime.dto.ComponentDescriptionDTO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts Bundlor's components again whose back end was away at their start, as when a host boots
 * before its database. Declarative Services would wait for a new configuration.
 */
@Component(
    name = "org.bundlor.Retries",
    service = Runnable.class,
    property = {
      "scheduler.name=org.bundlor.Retries",
      "scheduler.period:Long=30",
      "scheduler.concurrent:Boolean=false"
    })
public final class Retries implements Runnable {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final Pattern OF_BACK_END =
      Pattern.compile("\\.StoreException|java\\.net\\.\\w+Exception");

  private final ServiceComponentRuntime runtime;

  @Activate
  public Retries(@Reference ServiceComponentRuntime runtime) {
    this.runtime = runtime;
  }

  @Override
  public void run() {
    for (ComponentDescriptionDTO component : runtime.getComponentDescriptionDTOs()) {
      if (component.implementationClass.startsWith("org.bundlor.")
          && runtime.getComponentConfigurationDTOs(component).stream()
              .anyMatch(instance -> mayPass(instance.failure))) {
        LOG.info("Trying again to start {}", component.name);
        runtime.disableComponent(component).onResolve(() -> runtime.enableComponent(component));
      }
    }
  }

  /** The runtime tells of a failure only as text. Repeating a refused login can lock the user. */
  private static boolean mayPass(@Nullable String stackTrace) {
    return stackTrace != null
        && OF_BACK_END.matcher(stackTrace).find()
        && !stackTrace.contains("MongoSecurityException");
  }
}
