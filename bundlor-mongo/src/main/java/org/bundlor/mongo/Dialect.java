package org.bundlor.mongo;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.RawBsonDocument;
import org.bundlor.api.store.DocumentStore;
import org.bundlor.format.BsonWriter;
import org.bundlor.format.Edit;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.Write;

/**
 * The three commands that carry writes, and how each spells one.
 *
 * <p>To MongoDB an update that matches nothing is a success, and an ordered command would go on. So
 * every update is an upsert that cannot insert: it tries to change the id, which is an error.
 *
 * <p>Each has its own way to refuse what comes after the deadline. A variable of the command would
 * be the simplest, but an insert does not evaluate it, and mongos knows {@code $$NOW} there only in
 * {@code update}.
 */
enum Dialect {
  /** From MongoDB 8 on, mixes inserts and updates. It must be ordered, and opens with the fence. */
  BULK_WRITE("bulkWrite", "ops", "filter", "updateMods"),
  /** Inserts are upserts, which are slower. The fence is a variable of the command. */
  UPDATE("update", "updates", "q", "u"),
  /** The deadline is one more guard of each delete. */
  DELETE("delete", "deletes", "q", "");

  private static final BsonInt32 ZERO = new BsonInt32(0);
  private static final BsonInt32 ONE = new BsonInt32(1);
  private static final BsonDocument COUNT = new BsonDocument(Fields.MOD_COUNT, new BsonInt64(1));
  private static final int BYTES_PER_EDIT = 80;
  private static final BsonString ID_INDEX = new BsonString("_id_");
  private static final List<Guard> NEVER = List.of(new Guard.FieldBelow(Fields.MOD_COUNT, 0));

  final String command;
  final String operations;
  private final String filterKey;
  private final String changeKey;

  Dialect(String command, String operations, String filterKey, String changeKey) {
    this.command = command;
    this.operations = operations;
    this.filterKey = filterKey;
    this.changeKey = changeKey;
  }

  /** An update that matches nothing, and fails after the deadline. */
  BsonDocument fence(String id, long deadline) {
    BsonDocument filter = Conditions.of(id, List.of()).append("$expr", Conditions.fence(deadline));
    return update(filter, new BsonDocument("$inc", COUNT));
  }

  BsonDocument encode(Write write, long deadline) {
    return switch (write.kind()) {
      case INSERT -> insert(write.id(), new RawBsonDocument(write.inserted().bytes()));
      case UPDATE -> upsert(Conditions.of(write.id(), write.guards()), changes(write.edits()));
      case DELETE -> delete(Conditions.of(write.id(), write.guards()), deadline);
    };
  }

  private BsonDocument insert(String id, BsonDocument document) {
    return this == BULK_WRITE
        ? new BsonDocument("insert", ZERO).append("document", document)
        : upsert(Conditions.of(id, NEVER), document);
  }

  private BsonDocument upsert(BsonDocument filter, BsonDocument change) {
    return byId(update(filter, change).append("upsert", BsonBoolean.TRUE));
  }

  private BsonDocument update(BsonDocument filter, BsonDocument change) {
    var operation = this == BULK_WRITE ? new BsonDocument("update", ZERO) : new BsonDocument();
    return operation.append(filterKey, filter).append(changeKey, change);
  }

  private BsonDocument delete(BsonDocument filter, long deadline) {
    if (deadline != DocumentStore.NO_DEADLINE) {
      filter.append("$expr", Conditions.inTime(deadline));
    }
    return byId(new BsonDocument(filterKey, filter).append("limit", ONE));
  }

  /** Keeps the planner off the index on _modified. A bare id takes a faster path without a hint. */
  private BsonDocument byId(BsonDocument operation) {
    boolean guarded = operation.getDocument(filterKey).size() > 1;
    return guarded ? operation.append("hint", ID_INDEX) : operation;
  }

  /** Written as bytes: a removal nulls every field, and the driver's tree of them is slow. */
  private static BsonDocument changes(List<Edit> edits) {
    Map<String, List<Edit>> byOperator = new HashMap<>();
    for (Edit edit : edits) {
      byOperator.computeIfAbsent(operatorOf(edit), unused -> new ArrayList<>()).add(edit);
    }
    byOperator.put("$inc", List.of(new Edit.SetField(Fields.MOD_COUNT, 1L)));
    byOperator.put("$setOnInsert", List.of(new Edit.SetField(Fields.ID, 0L)));
    var out = new BsonWriter(BYTES_PER_EDIT * (edits.size() + 2));
    byOperator.forEach(
        (operator, operands) -> {
          int start = out.startMap(operator);
          operands.forEach(edit -> write(out, edit));
          out.endMap(start);
        });
    return new RawBsonDocument(out.finish());
  }

  private static String operatorOf(Edit edit) {
    if (edit instanceof Edit.SetEntry || edit instanceof Edit.SetField) {
      return "$set";
    }
    return edit instanceof Edit.MaxField ? "$max" : "$unset";
  }

  private static void write(BsonWriter out, Edit edit) {
    if (edit instanceof Edit.SetEntry set) {
      out.element(set.field() + "." + set.key(), set.value());
    } else if (edit instanceof Edit.SetField set) {
      out.element(set.field(), set.value());
    } else if (edit instanceof Edit.MaxField max) {
      out.element(max.field(), max.value());
    } else if (edit instanceof Edit.UnsetEntry unset) {
      out.element(unset.field() + "." + unset.key(), true);
    } else {
      out.element(edit.field(), true);
    }
  }
}
