package org.bundlor.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;
import org.bundlor.api.BundlorException;
import org.bundlor.api.mongo.MongoUri;

/** How the driver and the tasks find MongoDB. It holds no password, so Spark never sees one. */
sealed interface StoreAddress extends Serializable {
  /** A login with a password in any address, or an option of MongoDB's that can carry one. */
  Pattern PASSWORD =
      Pattern.compile(
          "(?is)://[^/@:]*:(?!\\d+/).*@|mongodb(\\+srv)?://[^/@:]*:.*@"
              + "|[?&;]\\w*(password|authMechanismProperties)=");

  static boolean holdsPassword(String argument) {
    return PASSWORD.matcher(argument).find();
  }

  MongoUri uri();

  /** A connection string from the command line, which has been refused if it holds a password. */
  record Given(String text) implements StoreAddress {
    @Override
    public MongoUri uri() {
      return MongoUri.parse(text);
    }
  }

  /** A file that each process reads for itself. */
  record InFile(SharedPath file) implements StoreAddress {
    private static final int MAX_BYTES = 64 << 10;

    @Override
    public MongoUri uri() {
      try (InputStream in = BOMInputStream.builder().setInputStream(file.open()).get()) {
        return MongoUri.parse(new String(in.readNBytes(MAX_BYTES), UTF_8));
      } catch (IOException e) {
        throw new BundlorException(
            "Cannot read --store-file: %s. The driver and every executor must be able to read %s."
                .formatted(e.getMessage(), file),
            e);
      }
    }
  }
}
