package org.bundlor.pipeline.export;

import java.nio.file.Path;
import org.bundlor.api.Progress;
import org.bundlor.api.export.DocumentSource;
import org.bundlor.api.export.ExportRequest;
import org.bundlor.api.export.ExportResult;
import org.bundlor.api.export.Exporter;
import org.bundlor.api.flatfile.FlatFile;
import org.bundlor.api.store.Checkpoints;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferencePolicyOption;
import org.osgi.service.metatype.annotations.AttributeDefinition;
import org.osgi.service.metatype.annotations.Designate;
import org.osgi.service.metatype.annotations.ObjectClassDefinition;

/** Publishes the exporter, on the best document source there is. */
@Component(service = Exporter.class, configurationPid = "org.bundlor.Exporter")
@Designate(ocd = ExporterComponent.Config.class)
public final class ExporterComponent implements Exporter {
  /** The settings in ConfigAdmin. */
  @ObjectClassDefinition(name = "Bundlor export")
  public @interface Config {
    @AttributeDefinition(
        description = "Partitions that run at once; 0 chooses by cores and heap",
        min = "0")
    int threads() default 0;

    @AttributeDefinition(description = "Most MiB to download in a second; 0 is no limit", min = "0")
    int maxMiBPerSecond() default 0;
  }

  private final Exporter exporter;

  @Activate
  public ExporterComponent(
      @Reference(policyOption = ReferencePolicyOption.GREEDY) DocumentSource source,
      @Reference Checkpoints checkpoints,
      Config config) {
    ExportSettings settings =
        config.threads() == 0
            ? ExportSettings.defaults()
            : ExportSettings.withThreads(config.threads());
    exporter =
        new PipelinedExporter(
            source,
            checkpoints,
            settings.withBytesPerSecond((long) config.maxMiBPerSecond() << 20));
  }

  @Override
  public ExportResult export(ExportRequest request, Progress progress) {
    return exporter.export(request, progress);
  }

  @Override
  public FlatFile open(Path directory) {
    return exporter.open(directory);
  }
}
