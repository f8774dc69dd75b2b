package org.bundlor.download;

import com.mongodb.MongoConnectionPoolClearedException;
import com.mongodb.MongoException;
import com.mongodb.MongoExecutionTimeoutException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import java.util.Set;
import org.bundlor.api.mongo.MongoUri;
import org.bundlor.api.store.StoreException;

/** Which of the driver's failures pass, and what users are told of those that do not. */
final class Faults {
  private static final int UNAUTHORIZED = 13;

  private static final Set<Integer> PASSING_CODES =
      Set.of(
          6, // HostUnreachable
          7, // HostNotFound
          43, // CursorNotFound
          89, // NetworkTimeout
          133, // FailedToSatisfyReadPreference
          134, // ReadConcernMajorityNotAvailableYet
          175, // QueryPlanKilled
          237, // CursorKilled
          262, // ExceededTimeLimit
          9001, // SocketException
          11601); // Interrupted

  private Faults() {}

  static boolean passes(Throwable failure) {
    return isUnreachable(failure)
        || failure instanceof MongoNotPrimaryException
        || failure instanceof MongoNodeIsRecoveringException
        || failure instanceof MongoExecutionTimeoutException
        || (failure instanceof MongoException e && PASSING_CODES.contains(e.getCode()));
  }

  static StoreException explain(MongoUri uri, MongoException failure) {
    if (isUnreachable(failure)) {
      return uri.unreachable(failure);
    }
    if (failure instanceof MongoSecurityException) {
      return uri.loginRefused(failure);
    }
    if (failure.getCode() == UNAUTHORIZED) {
      return uri.forbidden(failure);
    }
    String reason =
        failure instanceof MongoExecutionTimeoutException
            ? "a majority of its members has not caught up with the primary. Check replication."
            : failure.getMessage();
    return new StoreException("Cannot download from %s: %s".formatted(uri, reason), failure);
  }

  /** A few words on a passing failure. The driver's own message can be a page long. */
  static String summary(Throwable failure) {
    if (isUnreachable(failure)) {
      return "no connection";
    }
    return failure instanceof MongoException e ? "error " + e.getCode() : failure.toString();
  }

  private static boolean isUnreachable(Throwable failure) {
    Throwable cause = failure.getCause();
    return failure instanceof MongoSocketException
        || failure instanceof MongoTimeoutException
        || failure instanceof MongoConnectionPoolClearedException
        || (failure instanceof MongoSecurityException && cause != null && passes(cause));
  }
}
