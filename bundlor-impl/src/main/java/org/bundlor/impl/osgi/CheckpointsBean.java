package org.bundlor.impl.osgi;

import java.time.Duration;
import java.util.Map;
import javax.management.openmbean.OpenDataException;
import javax.management.openmbean.TabularDataSupport;
import org.apache.jackrabbit.oak.commons.jmx.AbstractCheckpointMBean;
import org.bundlor.api.store.Checkpoint;
import org.bundlor.api.store.Checkpoints;

/** The checkpoints in JMX. Oak's Lucene service does not start without this bean. */
final class CheckpointsBean extends AbstractCheckpointMBean {
  private final Checkpoints checkpoints;

  CheckpointsBean(Checkpoints checkpoints) {
    this.checkpoints = checkpoints;
  }

  @Override
  protected void collectCheckpoints(TabularDataSupport table) throws OpenDataException {
    for (Checkpoint checkpoint : checkpoints.list()) {
      table.put(
          toCompositeData(
              checkpoint.name(),
              checkpoint.created().toString(),
              checkpoint.expires().toString(),
              checkpoint.properties()));
    }
  }

  @Override
  public long getOldestCheckpointCreationTimestamp() {
    return checkpoints.list().stream().mapToLong(c -> c.created().toEpochMilli()).min().orElse(0);
  }

  @Override
  public String createCheckpoint(long lifetime) {
    return checkpoints.create(Duration.ofMillis(lifetime), Map.of()).name();
  }

  @Override
  public boolean releaseCheckpoint(String name) {
    return checkpoints.release(name);
  }
}
