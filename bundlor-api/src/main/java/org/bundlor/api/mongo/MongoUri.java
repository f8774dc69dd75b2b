package org.bundlor.api.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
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
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*+)")
              + "(?:/(?<database>[^@/?]*))?(?:\\?(?<options>(?![^=]*@).*))?");

  private static final Predicate<String> IS_TLS_FILE =
      Pattern.compile("(?i)tls(CA|CertificateKey)File=.*").asMatchPredicate();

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

  /** The whole string, to be parsed again and never shown. */
  public String withSecrets() {
    return text;
  }

  /** The string for the driver, without the options that {@link #tls()} takes care of. */
  public String forDriver() {
    String rest = options().filter(IS_TLS_FILE.negate()).collect(joining("&"));
    return text.split("\\?", 2)[0] + (rest.isEmpty() ? "" : "?" + rest);
  }

  /**
   * What {@code tlsCAFile} and {@code tlsCertificateKeyFile} ask for. Either switches TLS on.
   *
   * @throws BundlorException if a file cannot be used
   */
  public Optional<SSLContext> tls() {
    if (options().noneMatch(IS_TLS_FILE)) {
      return Optional.empty();
    }
    try {
      return Optional.of(PemFiles.context(option("tlsCAFile"), option("tlsCertificateKeyFile")));
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new BundlorException(
          "Cannot read tlsCAFile or tlsCertificateKeyFile of the connection string: " + e, e);
    }
  }

  /** The error for a string that the driver refused. It has no cause, which could quote it. */
  public BundlorException rejected(RuntimeException refusal) {
    String reason = String.valueOf(refusal.getMessage()).replace(forDriver(), toString());
    for (String secret : secretOptionValues()) {
      reason = reason.replace(secret, "***");
    }
    return new BundlorException(
        "The connection string for %s cannot be used: %s".formatted(this, reason));
  }

  /** The error for a server that cannot be found or has stopped answering. */
  public StoreException unreachable(Throwable cause) {
    for (Throwable reason = cause; reason != null; reason = reason.getCause()) {
      if (reason instanceof SSLException) {
        return new StoreException(
            ("TLS with MongoDB at %s failed: %s. Check that the server uses TLS, that its"
                    + " certificate names this host, and that tlsCAFile=FILE holds its issuer.")
                .formatted(servers, reason.getMessage()),
            cause);
      }
    }
    return new StoreException(
        ("Cannot reach MongoDB at %s. Check the host and the port, that the server is running,"
                + " that a replica set has a primary, and whether it requires tls=true or a client certificate.")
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

  private Stream<String> options() {
    return options == null ? Stream.empty() : Arrays.stream(options.split("[&;]"));
  }

  private @Nullable String option(String name) {
    return options()
        .filter(option -> option.matches("(?i)" + name + "=.*"))
        .map(option -> URLDecoder.decode(option.substring(name.length() + 1), UTF_8))
        .findFirst()
        .orElse(null);
  }

  private String[] secretOptionValues() {
    return options()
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
