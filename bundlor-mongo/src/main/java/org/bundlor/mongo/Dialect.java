package org.bundlor.mongo;

import java.util.List;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonInt64;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.RawBsonDocument;
import org.bundlor.format.Edit;
import org.bundlor.format.Fields;
import org.bundlor.format.Guard;
import org.bundlor.format.Write;

/**
 * The three commands that carry writes, and how each spells one.
 *
 * <p>To MongoDB an update that matches nothing is a success, and an ordered command would go on. So
 * every update is an upsert that cannot insert: it tries to change the id, which is an error.
 */
enum Dialect {
  /** From MongoDB 8 on, mixes inserts and updates. */
  BULK_WRITE("bulkWrite", "ops", "filter", "updateMods"),
  /** Older servers get their inserts as upserts, since an insert command cannot hold the fence. */
  UPDATE("update", "updates", "q", "u"),
  DELETE("delete", "deletes", "q", "");

  private static final BsonInt32 ZERO = new BsonInt32(0);
  private static final BsonInt32 ONE = new BsonInt32(1);
  private static final BsonDocument COUNT = new BsonDocument(Fields.MOD_COUNT, new BsonInt64(1));
  private static final BsonDocument ANOTHER_ID = new BsonDocument(Fields.ID, ZERO);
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

  BsonDocument fence(String id, long deadline) {
    BsonDocument filter = Conditions.fence(id, deadline);
    return this == DELETE ? delete(filter) : update(filter, new BsonDocument("$inc", COUNT));
  }

  BsonDocument encode(Write write) {
    return switch (write.kind()) {
      case INSERT -> insert(write.id(), new RawBsonDocument(write.inserted().bytes()));
      case UPDATE -> upsert(Conditions.of(write.id(), write.guards()), changes(write.edits()));
      case DELETE -> byId(delete(Conditions.of(write.id(), write.guards())));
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

  private BsonDocument delete(BsonDocument filter) {
    return new BsonDocument(filterKey, filter).append("limit", ONE);
  }

  /** Keeps the planner off the index on _modified. A bare id takes a faster path without a hint. */
  private BsonDocument byId(BsonDocument operation) {
    boolean guarded = operation.getDocument(filterKey).size() > 1;
    return guarded ? operation.append("hint", ID_INDEX) : operation;
  }

  private static BsonDocument changes(List<Edit> edits) {
    var changes = new BsonDocument("$inc", COUNT).append("$setOnInsert", ANOTHER_ID);
    for (Edit edit : edits) {
      if (edit instanceof Edit.SetField set) {
        add(changes, "$set", set.field(), Conditions.value(set.value()));
      } else if (edit instanceof Edit.SetEntry set) {
        add(changes, "$set", set.field() + "." + set.key(), Conditions.value(set.value()));
      } else if (edit instanceof Edit.MaxField max) {
        add(changes, "$max", max.field(), new BsonInt64(max.value()));
      } else if (edit instanceof Edit.UnsetEntry unset) {
        add(changes, "$unset", unset.field() + "." + unset.key(), BsonBoolean.TRUE);
      } else {
        add(changes, "$unset", ((Edit.UnsetField) edit).field(), BsonBoolean.TRUE);
      }
    }
    return changes;
  }

  private static void add(BsonDocument changes, String operator, String path, BsonValue value) {
    changes.computeIfAbsent(operator, absent -> new BsonDocument()).asDocument().put(path, value);
  }
}
