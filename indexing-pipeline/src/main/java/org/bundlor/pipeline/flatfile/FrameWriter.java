package org.bundlor.pipeline.flatfile;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Writes ascending lines as a {@link FramedFile}, dropping a line that repeats the previous path.
 *
 * <p>The content alone decides where frames start: a line is an <em>anchor</em>, and starts one, if
 * a hash of its path is below its length. So the same lines give the same bytes however they were
 * sorted, and the frames of a sorted run are already frames of the final file, which lets a merge
 * {@linkplain #copy copy} them without decompressing them.
 */
public final class FrameWriter implements Closeable {
  /** Frames hold 2^18 bytes of text on average. */
  private static final int MEAN_FRAME_BITS = 18;

  private static final int MAX_FRAME_BYTES = 2 << 20;
  private static final int MAX_PENDING_BYTES = 8 << 20;

  private final FramedFile file;
  private final Executor compressors;
  private final OutputStream data;
  private final Writer frameList;
  private final Deque<Pending> pending = new ArrayDeque<>();
  private final Deque<byte[]> spareTexts = new ArrayDeque<>();
  private long pendingBytes;
  private long offset;
  private long totalNodes;

  private byte[] text = new byte[0];
  private int textLength;
  private int nodes;
  private boolean anchored;
  private String firstPath = "";
  private @Nullable Line last;

  /** Frames are compressed on {@code compressors}; {@code Runnable::run} is fine. */
  public FrameWriter(FramedFile file, Executor compressors) throws IOException {
    this.file = file;
    this.compressors = compressors;
    this.frameList = Files.newBufferedWriter(file.frameList());
    try {
      this.data = new FileOutputStream(file.data().toFile());
    } catch (IOException e) {
      frameList.close();
      throw e;
    }
  }

  public void write(Line line) throws IOException {
    if (last != null && last.hasPathOf(line)) {
      return;
    }
    boolean isAnchor = isAnchor(line);
    if (isAnchor || textLength + line.length() > MAX_FRAME_BYTES) {
      endFrame();
    }
    if (nodes == 0) {
      anchored = isAnchor;
      firstPath = file.section().path(line);
    }
    if (textLength + line.length() > text.length) {
      text = Arrays.copyOf(text, Math.max(2 * text.length, textLength + line.length()));
    }
    last = line.copyTo(text, textLength);
    textLength += line.length();
    nodes++;
  }

  /**
   * Appends a frame of another file unchanged. It must be anchored, lie wholly after what was
   * written, and be followed by an anchor.
   */
  public void copy(FramedFile source, FrameEntry entry) throws IOException {
    endFrame();
    last = file.section().key(entry.lastPath());
    Compressed frame = new Compressed(entry, source.readCompressed(entry.frame()));
    enqueue(new Pending(CompletableFuture.completedFuture(frame), frame.bytes.length, null));
  }

  /** Whether the last line written has this line's path. */
  public boolean endsWith(Line line) {
    return last != null && last.hasPathOf(line);
  }

  /** Writes what is still in memory, and returns the number of lines in the file. */
  public long finish() throws IOException {
    endFrame();
    while (!pending.isEmpty()) {
      writeOldest();
    }
    frameList.flush();
    return totalNodes;
  }

  /** The number of lines that have reached the file. */
  public long nodesWritten() {
    return totalNodes;
  }

  @Override
  public void close() throws IOException {
    try (data) {
      frameList.close();
    }
  }

  private static boolean isAnchor(Line line) {
    // A CRC is linear, so similar paths would give related values without the multiplication.
    int hash = Codec.checksum(line.bytes, line.start, line.pathEnd) * 0x9e3779b1;
    return hash >>> (Integer.SIZE - MEAN_FRAME_BITS) < line.length();
  }

  private void endFrame() throws IOException {
    if (nodes == 0 || last == null) {
      return;
    }
    last = last.detachedKey();
    Text frame = new Text(text, textLength, nodes, anchored, firstPath, file.section().path(last));
    FutureTask<Compressed> task = new FutureTask<>(() -> frame.compress(file));
    compressors.execute(task);
    enqueue(new Pending(task, text.length, text));
    text = spareTexts.isEmpty() ? new byte[0] : spareTexts.pop();
    textLength = 0;
    nodes = 0;
  }

  private void enqueue(Pending frame) throws IOException {
    pending.add(frame);
    pendingBytes += frame.size;
    while (!pending.isEmpty()
        && (pendingBytes > MAX_PENDING_BYTES || pending.element().frame.isDone())) {
      writeOldest();
    }
  }

  private void writeOldest() throws IOException {
    Pending oldest = pending.remove();
    Compressed frame;
    try {
      frame = oldest.frame.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while writing " + file.data());
    } catch (ExecutionException e) {
      throw new IOException("Cannot compress a frame of " + file.data(), e.getCause());
    }
    data.write(frame.bytes);
    frameList.append(frame.entry.format(offset, file.section())).append('\n');
    offset += frame.bytes.length;
    totalNodes += frame.entry.frame().nodes();
    pendingBytes -= oldest.size;
    if (oldest.text != null && oldest.size <= 2 * MAX_FRAME_BYTES) {
      spareTexts.push(oldest.text);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Text(
      byte[] bytes, int length, int nodes, boolean anchored, String firstPath, String lastPath) {
    Compressed compress(FramedFile file) throws IOException {
      byte[] stored = Codec.compress(file.compression(), bytes, length);
      int checksum = Codec.checksum(stored, 0, stored.length);
      Frame frame = new Frame(firstPath, 0, stored.length, length, nodes, checksum);
      return new Compressed(new FrameEntry(frame, anchored, lastPath), stored);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Compressed(FrameEntry entry, byte[] bytes) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Pending(Future<Compressed> frame, int size, byte @Nullable [] text) {}
}
