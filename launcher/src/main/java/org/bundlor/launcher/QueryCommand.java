package org.bundlor.launcher;

import java.io.PrintWriter;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import javax.jcr.query.InvalidQueryException;
import javax.jcr.query.Query;
import javax.jcr.query.QueryResult;
import javax.jcr.query.RowIterator;
import org.bundlor.api.BundlorException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Prints the path of each result of a query, in result order.")
final class QueryCommand extends StoreCommand {
  @Parameters(
      paramLabel = "SQL2",
      description = "Such as \"SELECT * FROM [nt:file] WHERE CONTAINS(*, 'word')\".")
  String statement = "";

  @Override
  boolean writes() {
    return false;
  }

  @Override
  void run(Wiring wiring, PrintWriter out) throws RepositoryException {
    Session session = wiring.session();
    QueryResult result;
    try {
      result =
          session.getWorkspace().getQueryManager().createQuery(statement, Query.JCR_SQL2).execute();
    } catch (InvalidQueryException e) {
      throw new BundlorException(
          "This is not a valid JCR-SQL2 query. "
              + String.valueOf(e.getMessage()).replace("java.text.ParseException: ", ""));
    }
    String selector = result.getSelectorNames()[0];
    for (RowIterator rows = result.getRows(); rows.hasNext(); ) {
      out.println(rows.nextRow().getPath(selector));
      wiring.progress().advance(1);
    }
  }
}
