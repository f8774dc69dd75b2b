package org.bundlor.download;

import static com.mongodb.client.model.Filters.and;
import static com.mongodb.client.model.Filters.exists;
import static com.mongodb.client.model.Filters.gte;
import static com.mongodb.client.model.Filters.in;
import static com.mongodb.client.model.Filters.or;
import static com.mongodb.client.model.Filters.regex;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonRegularExpression;
import org.bson.BsonString;
import org.bson.conversions.Bson;
import org.bundlor.api.export.Selection;
import org.bundlor.api.flatfile.PathFilter;
import org.bundlor.api.flatfile.PathScope;
import org.bundlor.format.Fields;
import org.bundlor.format.IdRange;
import org.bundlor.format.Ids;

/**
 * The filters of a download. Every condition on {@code _id} is a range or a regular expression that
 * must match, since MongoDB decides those from the index. For a negated one it would fetch the
 * document first.
 */
final class Queries {
  /** The index on {@code _id}, its order, and the projection that it covers. */
  static final BsonDocument ID = new BsonDocument(Fields.ID, new BsonInt32(1));

  static final BsonDocument MODIFIED = new BsonDocument(Fields.MODIFIED, new BsonInt32(1));
  static final BsonDocument MODIFIED_INDEX = MODIFIED.clone().append(Fields.ID, new BsonInt32(1));

  /** No colon from here on follows a slash. It never backtracks, since it runs on every key. */
  private static final String VISIBLE = "(?:[^:]*+(?<!/):)*+[^:]*+$";

  /** Well below the length at which MongoDB refuses a pattern. */
  private static final int MAX_PATTERN_BYTES = 8000;

  private Queries() {}

  static Bson id(String id) {
    return new BsonDocument(Fields.ID, new BsonString(id));
  }

  static Bson ids(Collection<String> ids) {
    return in(Fields.ID, ids);
  }

  static Bson range(IdRange range) {
    return new BsonDocument(Fields.ID, between(range));
  }

  /** The visible documents in some ranges of ids. Of hashed ids, only those in the scope. */
  static Bson ranges(List<IdRange> ranges, PathScope scope) {
    Bson inRanges = or(ranges.stream().map(range -> visibleBetween(Fields.ID, range)).toList());
    boolean hashed = ranges.stream().anyMatch(range -> Ids.isHashed(range.after()));
    return hashed ? and(inRanges, pathIsAbsentOrIn(scope)) : inRanges;
  }

  /** The visible documents below the included paths, from a value of {@code _modified} on. */
  static Bson modifiedFrom(long modified, PathScope scope) {
    String paths = scope.filters().stream().map(Queries::pattern).collect(Collectors.joining("|"));
    // Without the paths the server sends more than is needed, and the transform drops it.
    String wanted = paths.getBytes(UTF_8).length > MAX_PATTERN_BYTES ? "/" : paths;
    return and(
        gte(Fields.MODIFIED, modified),
        regex(Fields.ID, "^[0-9]+:(?=h|" + wanted + ")" + VISIBLE),
        pathIsAbsentOrIn(scope));
  }

  /** Only documents with hashed ids have a {@code _path}. */
  private static Bson pathIsAbsentOrIn(PathScope scope) {
    List<Bson> choices = new ArrayList<>(List.of(exists(Fields.PATH, false)));
    new Selection(scope).spans().forEach(span -> choices.add(visibleBetween(Fields.PATH, span)));
    return or(choices);
  }

  private static Bson visibleBetween(String field, IdRange range) {
    return new BsonDocument(
        field, between(range).append("$regex", new BsonRegularExpression("^" + VISIBLE)));
  }

  private static BsonDocument between(IdRange range) {
    return new BsonDocument("$gt", new BsonString(range.after()))
        .append("$lt", new BsonString(range.before()));
  }

  private static String pattern(PathFilter filter) {
    String excluded = filter.excludes().isEmpty() ? "" : "(?!" + prefixes(filter.excludes()) + ")";
    return excluded + "(?:" + prefixes(filter.includes()) + ")";
  }

  private static String prefixes(List<String> paths) {
    return paths.stream()
        .map(Selection::prefix)
        .map(Pattern::quote)
        .collect(Collectors.joining("|"));
  }
}
