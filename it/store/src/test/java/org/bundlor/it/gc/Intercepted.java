package org.bundlor.it.gc;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.BiConsumer;
import org.bundlor.api.store.DocumentStore;

/** Lets a test act just before the calls that others make to a document store. */
public final class Intercepted {
  private Intercepted() {}

  /** The hook gets the method's name and its arguments. */
  public static DocumentStore store(DocumentStore store, BiConsumer<String, List<Object>> hook) {
    return (DocumentStore)
        Proxy.newProxyInstance(
            Intercepted.class.getClassLoader(),
            new Class<?>[] {DocumentStore.class},
            (proxy, method, arguments) -> {
              hook.accept(method.getName(), arguments == null ? List.of() : List.of(arguments));
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  /** A store that fails the test if it is written to. */
  public static DocumentStore readOnly(DocumentStore store) {
    return store(store, (method, arguments) -> assertThat(method).doesNotMatch("write.*|prepare"));
  }
}
