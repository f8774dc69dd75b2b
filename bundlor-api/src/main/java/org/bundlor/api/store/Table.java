package org.bundlor.api.store;

/** The collections of a repository, but for {@code blobs}, which belongs to a blob store. */
public enum Table {
  NODES("nodes"),
  JOURNAL("journal"),
  CLUSTER_NODES("clusterNodes"),
  SETTINGS("settings");

  private final String storedName;

  Table(String storedName) {
    this.storedName = storedName;
  }

  public String storedName() {
    return storedName;
  }
}
