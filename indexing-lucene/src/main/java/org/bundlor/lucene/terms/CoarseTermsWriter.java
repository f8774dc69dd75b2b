package org.bundlor.lucene.terms;

import static org.apache.lucene.util.NumericUtils.BUF_SIZE_LONG;
import static org.apache.lucene.util.NumericUtils.PRECISION_STEP_DEFAULT;
import static org.apache.lucene.util.NumericUtils.SHIFT_START_LONG;

import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import org.apache.lucene.codecs.PostingsConsumer;
import org.apache.lucene.codecs.TermStats;
import org.apache.lucene.codecs.TermsConsumer;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the terms of a field without frequencies, and adds each exact number's coarse terms.
 *
 * <p>A number's term is the count of bits that were shifted out, and then the other bits. So the
 * exact terms come first and in numeric order, and one pass over them for each shift gives the rest
 * in order. A property can be text on other nodes, and such terms fall anywhere between.
 */
final class CoarseTermsWriter extends TermsConsumer {
  private static final int NO_FREQUENCY = -1;

  private final TermsConsumer target;
  private final Postings current = new Postings();
  private final BytesRef coarse = new BytesRef(BUF_SIZE_LONG);
  private long writtenPostings;

  // Each exact value with a document that has it, by ascending value.
  private long[] values = new long[0];
  private int[] documents = new int[0];
  private int count;

  // The next coarse term is that of values[next] at this shift.
  private int shift = PRECISION_STEP_DEFAULT;
  private int next;

  CoarseTermsWriter(TermsConsumer target) {
    this.target = target;
  }

  @Override
  public Comparator<BytesRef> getComparator() throws IOException {
    return target.getComparator();
  }

  @Override
  public PostingsConsumer startTerm(BytesRef term) throws IOException {
    while (findCoarse() && coarse.compareTo(term) < 0) {
      takeCoarse();
      write(coarse);
    }
    if (findCoarse() && coarse.bytesEquals(term)) {
      takeCoarse();
    }
    return current;
  }

  @Override
  public void finishTerm(BytesRef term, TermStats unused) throws IOException {
    if (isExactNumber(term)) {
      values = ArrayUtil.grow(values, count + current.size);
      documents = ArrayUtil.grow(documents, count + current.size);
      Arrays.fill(values, count, count + current.size, NumericUtils.prefixCodedToLong(term));
      System.arraycopy(current.ids, 0, documents, count, current.size);
      count += current.size;
    }
    write(term);
  }

  @Override
  public void finish(long totalFrequency, long unused, int documentCount) throws IOException {
    while (findCoarse()) {
      takeCoarse();
      write(coarse);
    }
    target.finish(totalFrequency, writtenPostings, documentCount);
  }

  /** Sets {@link #coarse} to the next coarse term, if there is one. */
  private boolean findCoarse() {
    if (count == 0 || shift >= Long.SIZE) {
      return false;
    }
    NumericUtils.longToPrefixCodedBytes(values[next], shift, coarse);
    return true;
  }

  /** Adds the documents of the next coarse term to the current ones, and moves past it. */
  private void takeCoarse() {
    int first = next;
    while (next < count && (values[next] >> shift) == (values[first] >> shift)) {
      next++;
    }
    // In place, so that a coarser term with the same documents finds them sorted.
    Arrays.sort(documents, first, next);
    for (int i = first; i < next; i++) {
      current.startDoc(documents[i], NO_FREQUENCY);
    }
    if (next == count) {
      shift += PRECISION_STEP_DEFAULT;
      next = 0;
    }
  }

  /** Writes a term with the current documents, each once, and forgets them. */
  private void write(BytesRef term) throws IOException {
    int[] ids = current.ids;
    Arrays.sort(ids, 0, current.size);
    PostingsConsumer postings = target.startTerm(term);
    int distinct = 0;
    for (int i = 0; i < current.size; i++) {
      if (i == 0 || ids[i] != ids[i - 1]) {
        postings.startDoc(ids[i], NO_FREQUENCY);
        postings.finishDoc();
        distinct++;
      }
    }
    target.finishTerm(term, new TermStats(distinct, NO_FREQUENCY));
    writtenPostings += distinct;
    current.size = 0;
  }

  /** No shift, then 64 bits as one and nine times seven. */
  private static boolean isExactNumber(BytesRef term) {
    byte[] bytes = term.bytes;
    int start = term.offset;
    if (term.length != BUF_SIZE_LONG || bytes[start] != SHIFT_START_LONG || bytes[start + 1] > 1) {
      return false;
    }
    for (int i = 1; i < term.length; i++) {
      if (bytes[start + i] < 0) {
        return false;
      }
    }
    return true;
  }

  /** The documents of one term. */
  private static final class Postings extends PostingsConsumer {
    int[] ids = new int[0];
    int size;

    @Override
    public void startDoc(int id, int unused) {
      ids = ArrayUtil.grow(ids, size + 1);
      ids[size++] = id;
    }

    @Override
    public void addPosition(int position, @Nullable BytesRef payload, int start, int end) {
      throw new IllegalStateException("A field with numbers has no positions");
    }

    @Override
    public void finishDoc() {}
  }
}
