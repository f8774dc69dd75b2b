package org.bundlor.it.suites;

import java.io.IOException;
import java.security.Principal;
import java.util.Map;
import java.util.Properties;
import javax.jcr.Credentials;
import javax.jcr.GuestCredentials;
import javax.jcr.Repository;
import javax.jcr.RepositoryException;
import javax.jcr.Session;
import org.apache.jackrabbit.api.JackrabbitRepository;
import org.apache.jackrabbit.commons.cnd.ParseException;
import org.apache.jackrabbit.oak.jcr.Jcr;
import org.apache.jackrabbit.oak.jcr.TestContentLoader;
import org.apache.jackrabbit.oak.query.QueryEngineSettings;
import org.apache.jackrabbit.oak.spi.security.principal.EveryonePrincipal;
import org.apache.jackrabbit.oak.spi.state.NodeStore;
import org.apache.jackrabbit.test.RepositoryHelper;
import org.apache.jackrabbit.test.RepositoryHelperPool;
import org.apache.jackrabbit.test.RepositoryHelperPoolImpl;
import org.apache.jackrabbit.test.RepositoryStub;

/**
 * The one repository in which a suite's tests in the TCK's style all work. Users, names and types
 * come from the settings in oak-jcr's tests jar.
 */
public final class SharedRepository extends RepositoryStub {
  private static final String REPOSITORY = "repository";

  /** Called by the TCK. */
  public SharedRepository(Properties settings) {
    super(settings);
  }

  /** Starts a repository with the TCK's sample content, and makes it the one that tests get. */
  static JackrabbitRepository start(NodeStore store)
      throws RepositoryException, IOException, ParseException, InterruptedException {
    var queries = new QueryEngineSettings();
    queries.setFullTextComparisonWithoutIndex(true);
    var repository = (JackrabbitRepository) new Jcr(store).with(queries).createRepository();
    var helper =
        new RepositoryHelper(
            Map.of(PROP_STUB_IMPL_CLASS, SharedRepository.class.getName(), REPOSITORY, repository));
    RepositoryHelperPool pool = RepositoryHelperPoolImpl.getInstance();
    pool.borrowHelpers();
    pool.returnHelper(helper);
    helper.getRepository();
    Session admin = helper.getSuperuserSession();
    try {
      new TestContentLoader().loadTestContent(admin);
    } finally {
      admin.logout();
    }
    return repository;
  }

  @Override
  public Repository getRepository() {
    return (Repository) environment.get(REPOSITORY);
  }

  @Override
  public Credentials getReadOnlyCredentials() {
    return new GuestCredentials();
  }

  @Override
  public Principal getKnownPrincipal(Session session) {
    return EveryonePrincipal.getInstance();
  }

  @Override
  public Principal getUnknownPrincipal(Session session) {
    return () -> "nobody-has-this-name";
  }
}
