package org.bundlor.lucene.terms;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.NumericTokenStream;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.document.DoubleField;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.LongField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.IndexableField;
import org.apache.lucene.index.IndexableFieldType;
import org.jspecify.annotations.Nullable;

/**
 * Saves one index writer work, and leaves its segments as they would be without. For one thread.
 *
 * <p>Lucene gives a number or date 16 terms, of falling precision, and hashes and sorts each. Here
 * the writer sees only the exact one, and the codec derives the others. The fields also share their
 * token streams, which cost more to create than to use.
 */
public final class TermShortcuts {
  private final Set<String> numericFields = new HashSet<>();
  private final NumericTokenStream exactNumber = new NumericTokenStream(Long.SIZE);
  private final WholeValue wholeValue = new WholeValue();

  /** What the writer must use in place of {@code codec}. Readers need only the latter. */
  public Codec codec(Codec codec) {
    return new CoarseTermsCodec(codec, numericFields::contains);
  }

  /** What the writer should add in place of {@code document}. */
  public List<IndexableField> fields(List<IndexableField> document) {
    List<IndexableField> fields = new ArrayList<>(document.size());
    for (IndexableField field : document) {
      fields.add(shortened(field));
    }
    return fields;
  }

  private IndexableField shortened(IndexableField field) {
    IndexableFieldType type = field.fieldType();
    if (field instanceof LongField && type.equals(LongField.TYPE_NOT_STORED)) {
      return number(field, () -> exactNumber.setLongValue(field.numericValue().longValue()));
    }
    if (field instanceof DoubleField && type.equals(DoubleField.TYPE_NOT_STORED)) {
      return number(field, () -> exactNumber.setDoubleValue(field.numericValue().doubleValue()));
    }
    if (field instanceof StringField && type.equals(StringField.TYPE_NOT_STORED)) {
      return new Streamed(
          field.name(), StringField.TYPE_NOT_STORED, () -> wholeValue.of(field.stringValue()));
    }
    return field;
  }

  private IndexableField number(IndexableField field, Supplier<TokenStream> tokens) {
    numericFields.add(field.name());
    return new Streamed(field.name(), LongField.TYPE_NOT_STORED, tokens);
  }

  /** The writer reads one field's tokens to their end before it asks for the next one's. */
  private static final class Streamed extends Field {
    private final Supplier<TokenStream> tokens;

    Streamed(String name, FieldType type, Supplier<TokenStream> tokens) {
      super(name, type);
      this.tokens = tokens;
    }

    @Override
    public TokenStream tokenStream(Analyzer unused) {
      return tokens.get();
    }
  }

  private static final class WholeValue extends TokenStream {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private @Nullable String unread;

    WholeValue of(String value) {
      unread = value;
      return this;
    }

    @Override
    public boolean incrementToken() {
      if (unread == null) {
        return false;
      }
      clearAttributes();
      term.append(unread);
      unread = null;
      return true;
    }
  }
}
