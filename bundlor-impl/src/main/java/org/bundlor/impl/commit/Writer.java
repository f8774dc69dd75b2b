package org.bundlor.impl.commit;

import org.bundlor.impl.cluster.Lease;
import org.bundlor.impl.cluster.LeasedStore;
import org.bundlor.impl.cluster.Publisher;
import org.bundlor.impl.cluster.RevisionClock;
import org.bundlor.impl.state.Head;
import org.bundlor.impl.state.Reader;

/** The parts of a member that commits work with. */
public record Writer(
    LeasedStore store, Reader reader, Head head, RevisionClock clock, Publisher publisher) {
  Lease lease() {
    return store.lease();
  }
}
