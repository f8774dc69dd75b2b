package org.bundlor.api.store;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A repository's checkpoints, shared by all cluster members. Any thread may call it. */
@ProviderType
public interface Checkpoints {
  /**
   * Names the newest state that this process can see. Without a running node store that is what the
   * members have published, and no lease is taken.
   *
   * @throws org.bundlor.api.BundlorException if the store holds no repository
   */
  Checkpoint create(Duration lifetime, Map<String, String> properties);

  /** The checkpoint of that name, even if it has expired; empty for any other text. */
  Optional<Checkpoint> find(String name);

  /** All checkpoints, expired ones too, oldest first. */
  List<Checkpoint> list();

  /** Lets a checkpoint live for that long from now. False if it is gone or has expired. */
  boolean renew(String name, Duration lifetime);

  /** Removes a checkpoint. False if there was none. */
  boolean release(String name);
}
