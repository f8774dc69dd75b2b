package org.bundlor.lucene.terms;

import java.io.IOException;
import java.util.function.Predicate;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.FieldsConsumer;
import org.apache.lucene.codecs.FieldsProducer;
import org.apache.lucene.codecs.FilterCodec;
import org.apache.lucene.codecs.PostingsFormat;
import org.apache.lucene.codecs.TermsConsumer;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FieldInfo.IndexOptions;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.store.IOContext;

/** Another codec, under its name, that gives the numbers of new segments their coarse terms. */
final class CoarseTermsCodec extends FilterCodec {
  private final Predicate<String> isNumeric;

  CoarseTermsCodec(Codec delegate, Predicate<String> isNumeric) {
    super(delegate.getName(), delegate);
    this.isNumeric = isNumeric;
  }

  @Override
  public PostingsFormat postingsFormat() {
    PostingsFormat format = delegate.postingsFormat();
    return new PostingsFormat(format.getName()) {
      @Override
      public FieldsConsumer fieldsConsumer(SegmentWriteState state) throws IOException {
        FieldsConsumer fields = format.fieldsConsumer(state);
        // The segments of a merge have theirs already.
        return state.context.context == IOContext.Context.FLUSH ? completing(fields) : fields;
      }

      @Override
      public FieldsProducer fieldsProducer(SegmentReadState state) throws IOException {
        return format.fieldsProducer(state);
      }
    };
  }

  private FieldsConsumer completing(FieldsConsumer fields) {
    return new FieldsConsumer() {
      @Override
      public TermsConsumer addField(FieldInfo field) throws IOException {
        TermsConsumer terms = fields.addField(field);
        // One number takes a field's frequencies and positions away, but only in its own segment.
        return field.getIndexOptions() == IndexOptions.DOCS_ONLY && isNumeric.test(field.name)
            ? new CoarseTermsWriter(terms)
            : terms;
      }

      @Override
      public void close() throws IOException {
        fields.close();
      }
    };
  }
}
