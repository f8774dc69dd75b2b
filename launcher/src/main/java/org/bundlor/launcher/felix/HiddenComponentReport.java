package org.bundlor.launcher.felix;

import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.hooks.service.EventListenerHook;
import org.osgi.framework.hooks.service.FindHook;
import org.osgi.framework.hooks.service.ListenerHook.ListenerInfo;

/**
 * Keeps the console from finding its status report on components, which prints their passwords. The
 * Components page shows the same with passwords masked.
 */
final class HiddenComponentReport implements FindHook, EventListenerHook {
  private HiddenComponentReport() {}

  static void install(BundleContext context) {
    String[] hooks = {FindHook.class.getName(), EventListenerHook.class.getName()};
    context.registerService(hooks, new HiddenComponentReport(), null);
  }

  @Override
  public void find(
      BundleContext context,
      String name,
      String filter,
      boolean allServices,
      Collection<ServiceReference<?>> references) {
    references.removeIf(HiddenComponentReport::isReport);
  }

  @Override
  public void event(ServiceEvent event, Map<BundleContext, Collection<ListenerInfo>> listeners) {
    if (isReport(event.getServiceReference())) {
      listeners.clear();
    }
  }

  private static boolean isReport(ServiceReference<?> service) {
    Bundle publisher = service.getBundle();
    return publisher != null
        && "org.apache.felix.webconsole.plugins.ds".equals(publisher.getSymbolicName())
        && Arrays.asList((String[]) service.getProperty(Constants.OBJECTCLASS))
            .contains("org.apache.felix.inventory.InventoryPrinter");
  }
}
