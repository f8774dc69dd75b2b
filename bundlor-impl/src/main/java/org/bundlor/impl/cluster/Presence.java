package org.bundlor.impl.cluster;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.bundlor.api.BundlorException;
import org.bundlor.format.Document;
import org.bundlor.format.Write;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Who a member is, and the proof that it still runs: a lock on a temporary file, which the
 * operating system drops when the process dies. A restart on the same host can so take its id back
 * at once, where it would otherwise have to wait for the lease to end.
 */
final class Presence {
  enum Sign {
    RUNNING,
    DEAD,
    UNKNOWN
  }

  private static final Logger LOG = LoggerFactory.getLogger(Presence.class);
  private static final String PROCESS =
      "Bundlor in process %d since %s"
          .formatted(
              ProcessHandle.current().pid(),
              ProcessHandle.current().info().startInstant().map(Object::toString).orElse("?"));

  private final String runtimeId = UUID.randomUUID().toString();
  private final String machine = "host:" + hostName();
  private final String directory = Path.of("").toAbsolutePath().toString();
  private final FileChannel lock;

  Presence() {
    Path file = fileOf(runtimeId);
    try {
      lock = FileChannel.open(file, CREATE_NEW, WRITE);
      lock.lock();
    } catch (IOException e) {
      throw new BundlorException("Cannot lock " + file + "; make its folder writable: " + e, e);
    }
  }

  String runtimeId() {
    return runtimeId;
  }

  /** Names this process as the holder of an entry. */
  Write sign(Write entry) {
    return entry
        .set(MemberEntry.MACHINE, machine)
        .set(MemberEntry.INSTANCE, directory)
        .set(MemberEntry.INFO, PROCESS)
        .set(MemberEntry.RUNTIME_ID, runtimeId);
  }

  /** Whether the entry's last holder ran on this host and in this directory. */
  boolean sharesPlaceWith(MemberEntry entry) {
    return machine.equals(entry.document().string(MemberEntry.MACHINE))
        && directory.equals(entry.document().string(MemberEntry.INSTANCE));
  }

  static Sign signOf(MemberEntry entry) {
    Document document = entry.document();
    // Opening and closing a file drops every lock that this process has on it.
    if (PROCESS.equals(document.string(MemberEntry.INFO))) {
      return Sign.RUNNING;
    }
    try (FileChannel file = FileChannel.open(fileOf(entry), WRITE)) {
      return file.tryLock() == null ? Sign.RUNNING : Sign.DEAD;
    } catch (IOException | IllegalArgumentException notOfThisHost) {
      return Sign.UNKNOWN;
    }
  }

  /** Removes the file of a holder whose id has been taken over or recovered. */
  static void forget(MemberEntry entry) {
    if (signOf(entry) == Sign.DEAD) {
      delete(fileOf(entry));
    }
  }

  /**
   * Ends the proof. The file stays if the id still needs recovery, to show that it may be taken.
   */
  void close(boolean idReleased) {
    if (idReleased) {
      delete(fileOf(runtimeId));
    }
    try {
      lock.close();
    } catch (IOException e) {
      LOG.warn("Cannot unlock {}", fileOf(runtimeId), e);
    }
  }

  private static Path fileOf(MemberEntry entry) {
    return fileOf(String.valueOf(entry.document().string(MemberEntry.RUNTIME_ID)));
  }

  private static Path fileOf(String runtimeId) {
    // Parsing it keeps a stored text from naming any other file.
    String name = "bundlor-" + UUID.fromString(runtimeId) + ".lock";
    return Path.of(System.getProperty("java.io.tmpdir"), name);
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.warn("Cannot delete {}", file, e);
    }
  }

  private static String hostName() {
    try {
      return InetAddress.getLocalHost().getHostName();
    } catch (UnknownHostException e) {
      return "unknown";
    }
  }
}
