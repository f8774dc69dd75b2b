package org.bundlor.impl.state;

import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.jackrabbit.oak.spi.commit.CommitInfo;
import org.apache.jackrabbit.oak.spi.commit.Observer;
import org.bundlor.api.BundlorException;
import org.bundlor.format.RevisionVector;
import org.bundlor.impl.journal.View;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The newest state that this process shows, and the write lock. Whoever writes to {@code nodes},
 * changes the cache to match or moves the head holds that lock, so these happen in one order.
 */
public final class Head {
  private static final Logger LOG = LoggerFactory.getLogger(Head.class);

  private final Reader reader;
  private final ReentrantLock writeLock = new ReentrantLock();
  private final List<Observer> observers = new CopyOnWriteArrayList<>();
  private final Object moved = new Object();
  private volatile StoredState root;

  public Head(Reader reader, RevisionVector revisions) {
    this.reader = reader;
    root = reader.root(View.of(revisions));
  }

  public StoredState root() {
    return root;
  }

  public RevisionVector revisions() {
    return root.view().revisions();
  }

  public <T> T locked(Supplier<T> work) {
    writeLock.lock();
    try {
      return work.get();
    } finally {
      writeLock.unlock();
    }
  }

  public void runLocked(Runnable work) {
    writeLock.lock();
    try {
      work.run();
    } finally {
      writeLock.unlock();
    }
  }

  /** Observers are called under the write lock, while later commits may be half done. */
  public void refuseInsideObserver(String action) {
    if (writeLock.isHeldByCurrentThread()) {
      throw new BundlorException(
          "An observer cannot %s while it is being called; wrap it in a BackgroundObserver"
              .formatted(action));
    }
  }

  /** Moves the head, under the write lock, and tells the observers. */
  public StoredState advance(RevisionVector revisions, CommitInfo info) {
    StoredState advanced = advanceUnchanged(revisions);
    observers.forEach(observer -> tell(observer, advanced, info));
    return advanced;
  }

  /** Moves the head, under the write lock, to a revision at which the content is the same. */
  public StoredState advanceUnchanged(RevisionVector revisions) {
    StoredState advanced = reader.root(View.of(revisions));
    root = advanced;
    synchronized (moved) {
      moved.notifyAll();
    }
    return advanced;
  }

  /** Waits until the head covers a vector, and tells whether it does. */
  public boolean await(RevisionVector wanted, Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    long nanos = TimeUnit.NANOSECONDS.convert(timeout);
    synchronized (moved) {
      while (!revisions().covers(wanted)) {
        long left = nanos - (System.nanoTime() - start);
        if (left <= 0) {
          return false;
        }
        TimeUnit.NANOSECONDS.timedWait(moved, left);
      }
    }
    return true;
  }

  /** Shows an observer the current root, and then each later one. */
  public Closeable addObserver(Observer observer) {
    runLocked(
        () -> {
          observer.contentChanged(root, CommitInfo.EMPTY_EXTERNAL);
          observers.add(observer);
        });
    return () -> observers.remove(observer);
  }

  private static void tell(Observer observer, StoredState root, CommitInfo info) {
    try {
      observer.contentChanged(root, info);
    } catch (RuntimeException | LinkageError | AssertionError e) {
      LOG.error("An observer failed on {}; the commit stands", root, e);
    }
  }
}
