package org.bundlor.api.mongo;

import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bundlor.api.BundlorException;
import org.bundlor.api.store.StoreException;
import org.jspecify.annotations.Nullable;

/**
 * A MongoDB connection string that names a database, and the errors that users get about it. Only
 * {@link #withSecrets()} reveals the login and the options, either of which can hold a password.
 *
 * <p>The form is checked here first, because the driver quotes the parts that it cannot read, and a
 * password with an unescaped {@code /} or {@code @} is such a part.
 */
public final class MongoUri {
  private static final String LOGIN_PART = "(?:[^:@/?%]|%\\p{XDigit}{2})*+";
  private static final String HOST = "(?:[\\w.%-]+|\\[[\\w:.%]+])(?::\\d{1,5})?";
  private static final Pattern FORM =
      Pattern.compile(
          "(?<scheme>(?i:mongodb(?:\\+srv)?))://"
              + ("(?<login>" + LOGIN_PART + "(?::" + LOGIN_PART + ")?@)?")
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*)")
              + "(?:/(?<database>[^@/?]*))?(?:\\?(?<options>.*))?");

  private final String text;
  private final String servers;
  private final String database;
  private final @Nullable String options;

  private MongoUri(Matcher parts) {
    String scheme = parts.group("scheme").toLowerCase(Locale.ROOT);
    text = scheme + parts.group().substring(scheme.length());
    servers = scheme + "://" + parts.group("hosts");
    database = parts.group("database");
    options = parts.group("options");
  }

  /** Whether a store location is meant as a connection string, and not as a directory. */
  public static boolean isMeant(String location) {
    return location.strip().toLowerCase(Locale.ROOT).matches("(?s)mongodb(\\+srv)?:.*");
  }

  /**
   * Reads a connection string.
   *
   * @throws BundlorException if it is malformed or names no database
   */
  public static MongoUri parse(String text) {
    Matcher parts = FORM.matcher(text.strip());
    // An @ that ends no login may end one that was mistaken for a host and a database.
    if (!parts.matches() || (parts.group("login") == null && text.contains("@"))) {
      throw new BundlorException(
          "The MongoDB connection string is malformed. Write it as"
              + " mongodb://[USER:PASSWORD@]HOST[:PORT]/DATABASE[?OPTIONS], and percent-encode"
              + " any of : / ? @ % in the user and the password.");
    }
    if (parts.group("database") == null || parts.group("database").isEmpty()) {
      throw new BundlorException(
          "The MongoDB connection string names no database. Add it after the host, as in"
              + " mongodb://HOST:PORT/oak.");
    }
    // The driver would cut the name at the dot, and open another database.
    if (parts.group("database").contains(".")) {
      throw new BundlorException(
          "The MongoDB connection string cannot be used: a database name must not contain a dot.");
    }
    return new MongoUri(parts);
  }

  public String database() {
    return database;
  }

  /** The whole string, for the driver alone. */
  public String withSecrets() {
    return text;
  }

  /** The error for a string that the driver refused. It has no cause, which could quote it. */
  public BundlorException rejected(RuntimeException refusal) {
    String reason = String.valueOf(refusal.getMessage()).replace(text, toString());
    for (String secret : secretOptionValues()) {
      reason = reason.replace(secret, "***");
    }
    return new BundlorException(
        "The connection string for %s cannot be used: %s".formatted(this, reason));
  }

  /** The error for a server that cannot be found or has stopped answering. */
  public StoreException unreachable(Throwable cause) {
    return new StoreException(
        ("Cannot reach MongoDB at %s. Check the host and the port, that the server is running, and"
                + " that a replica set has a primary.")
            .formatted(servers),
        cause);
  }

  /** The error for a failed authentication. */
  public StoreException loginRefused(Throwable cause) {
    return new StoreException(
        ("MongoDB at %s refused the login. Check the user and the password; if the user is defined"
                + " in another database than %s, name that one with ?authSource=NAME.")
            .formatted(servers, database),
        cause);
  }

  /** The error for a command that MongoDB answered with "unauthorized". */
  public StoreException forbidden(Throwable cause) {
    return new StoreException(
        ("MongoDB denied access to %s. Log in as a user with the role readWrite on that database,"
                + " or read for commands that change nothing.")
            .formatted(this),
        cause);
  }

  private String[] secretOptionValues() {
    return Arrays.stream(options == null ? new String[0] : options.split("[&;]"))
        .filter(option -> option.matches("(?i)\\w*(password|authMechanismProperties)=.+"))
        .map(option -> option.substring(option.indexOf('=') + 1))
        .toArray(String[]::new);
  }

  /** The servers and the database: safe to show. */
  @Override
  public String toString() {
    return servers + "/" + database;
  }
}
