package org.bundlor.pipeline.export;

import java.nio.file.Path;
import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.store.Checkpoints;
import org.bundlor.pipeline.flatfile.StoredFlatFile;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Publishes the exporter, which stays while document sources come and go. */
@Component(service = Exporter.class, name = "org.bundlor.Exporter")
@Designate(ocd = ExporterComponent.Config.class)
public final class ExporterComponent implements Exporter {
  /** The settings in ConfigAdmin. */
  @ObjectClassDefinition(
      name = "Bundlor export",
      description = "Writes the flat file that a job indexes.")
  public @interface Config {
    @AttributeDefinition(
        description = "Partitions that run at once; 0 chooses by cores and heap",
        min = "0")
    int threads() default 0;

    @AttributeDefinition(description = "Most MiB to download in a second; 0 is no limit", min = "0")
    int maxMiBPerSecond() default 0;
  }

  private final PublishedSources sources = new PublishedSources();
  private final Checkpoints checkpoints;
  private final ExportSettings settings;

  @Activate
  public ExporterComponent(@Reference Checkpoints checkpoints, Config config) {
    this.checkpoints = checkpoints;
    settings =
        (config.threads() == 0
                ? ExportSettings.defaults()
                : ExportSettings.withThreads(config.threads()))
            .withBytesPerSecond((long) config.maxMiBPerSecond() << 20);
  }

  @Reference(cardinality = ReferenceCardinality.AT_LEAST_ONE, policy = ReferencePolicy.DYNAMIC)
  void bindSource(DocumentSource source, ServiceReference<DocumentSource> reference) {
    sources.add(reference, source);
  }

  void unbindSource(ServiceReference<DocumentSource> reference) {
    sources.remove(reference);
  }

  @Override
  public ExportResult export(ExportRequest request, Progress progress) {
    return sources.withBest(
        source -> new PipelinedExporter(source, checkpoints, settings).export(request, progress));
  }

  @Override
  public String repository() {
    return sources.withBest(source -> new PipelinedExporter(source, checkpoints).repository());
  }

  @Override
  public FlatFile open(Path directory) {
    return StoredFlatFile.open(directory);
  }
}
