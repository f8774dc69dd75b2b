package org.bundlor.pipeline.source;

import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.Download;
import org.bundlor.api.store.DocumentStore;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Publishes the document store as a source, ranked below any downloader. */
@Component(service = DocumentSource.class, property = "service.ranking:Integer=-100")
public final class StoreSourceComponent implements DocumentSource {
  private final DocumentSource source;

  @Activate
  public StoreSourceComponent(@Reference DocumentStore store) {
    source = new StoreSource(store);
  }

  @Override
  public Download open(Progress progress) {
    return source.open(progress);
  }
}
