package org.bundlor.mongo;

import java.util.List;
import org.bson.BsonArray;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt64;
import org.bson.BsonNull;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.IdRange;
import org.jspecify.annotations.Nullable;

/** Guards as MongoDB filters. */
final class Conditions {
  private Conditions() {}

  static BsonDocument of(List<Guard> guards) {
    return addTo(new BsonDocument(), guards);
  }

  static BsonDocument of(String id, List<Guard> guards) {
    return addTo(new BsonDocument(Fields.ID, new BsonString(id)), guards);
  }

  static BsonDocument of(IdRange range) {
    return new BsonDocument(
        Fields.ID,
        new BsonDocument("$gt", value(range.after())).append("$lt", value(range.before())));
  }

  /**
   * An expression that is 0, and fails with {@code ConversionFailure} once the server's clock is
   * past the deadline. The server evaluates it while planning, so it needs no document.
   */
  static BsonDocument fence(long deadline) {
    BsonDocument text =
        operator("$cond", inTime(deadline), new BsonString("0"), new BsonString("late"));
    return new BsonDocument("$toInt", text);
  }

  /** An expression that is true until the server's clock is past the deadline. */
  static BsonDocument inTime(long deadline) {
    BsonDocument now = new BsonDocument("$toLong", new BsonString("$$NOW"));
    return operator("$lte", now, new BsonInt64(deadline));
  }

  private static BsonDocument addTo(BsonDocument filter, List<Guard> guards) {
    var repeated = new BsonArray();
    for (Guard guard : guards) {
      BsonDocument condition = of(guard);
      if (filter.containsKey(condition.getFirstKey())) {
        repeated.add(condition);
      } else {
        filter.putAll(condition);
      }
    }
    return repeated.isEmpty() ? filter : filter.append("$and", repeated);
  }

  private static BsonDocument of(Guard guard) {
    if (guard instanceof Guard.FieldIs is) {
      return new BsonDocument(is.field(), value(is.value()));
    } else if (guard instanceof Guard.FieldIsNot not) {
      return compare(not.field(), "$ne", not.value());
    } else if (guard instanceof Guard.FieldAtLeast least) {
      return compare(least.field(), "$gte", least.value());
    } else if (guard instanceof Guard.FieldBelow below) {
      return compare(below.field(), "$lt", below.value());
    }
    var entry = (Guard.EntryIs) guard;
    return new BsonDocument(entry.field() + "." + entry.key(), value(entry.value()));
  }

  static BsonValue value(@Nullable Object value) {
    if (value == null) {
      return BsonNull.VALUE;
    } else if (value instanceof String text) {
      return new BsonString(text);
    } else if (value instanceof Boolean flag) {
      return BsonBoolean.valueOf(flag);
    }
    return new BsonInt64((Long) value);
  }

  private static BsonDocument compare(String field, String operator, @Nullable Object value) {
    return new BsonDocument(field, new BsonDocument(operator, value(value)));
  }

  private static BsonDocument operator(String name, BsonValue... arguments) {
    return new BsonDocument(name, new BsonArray(List.of(arguments)));
  }
}
