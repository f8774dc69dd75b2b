package org.bundlor.api.mongo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.bundlor.api.BundlorException;
import org.jspecify.annotations.Nullable;

/**
 * The TLS files of MongoDB's own tools. The Java driver ignores them, and the JVM's key stores
 * would put their passwords into system properties, which the web console shows.
 */
final class PemFiles {
  private static final char[] NO_PASSWORD = {};

  private PemFiles() {}

  /** Either may be null, for the JVM's authorities and for no client certificate. */
  static SSLContext context(@Nullable String authorities, @Nullable String client)
      throws GeneralSecurityException, IOException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(
        client == null ? null : identity(Path.of(client)),
        authorities == null ? null : trust(Path.of(authorities)),
        null);
    return context;
  }

  private static TrustManager[] trust(Path file) throws GeneralSecurityException, IOException {
    KeyStore store = emptyStore();
    for (Certificate authority : certificates(file)) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private static KeyManager[] identity(Path file) throws GeneralSecurityException, IOException {
    List<Certificate> chain = certificates(file);
    byte[] encoded = blocks(file, "PRIVATE KEY", "'openssl pkey' writes one, unencrypted").get(0);
    PrivateKey key =
        KeyFactory.getInstance(chain.get(0).getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(encoded));
    KeyStore store = emptyStore();
    store.setKeyEntry("client", key, NO_PASSWORD, chain.toArray(new Certificate[0]));
    var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }

  private static List<Certificate> certificates(Path file)
      throws GeneralSecurityException, IOException {
    var factory = CertificateFactory.getInstance("X.509");
    List<Certificate> all = new ArrayList<>();
    for (byte[] encoded : blocks(file, "CERTIFICATE", "name a file in PEM format")) {
      all.add(factory.generateCertificate(new ByteArrayInputStream(encoded)));
    }
    return all;
  }

  private static List<byte[]> blocks(Path file, String label, String remedy) throws IOException {
    List<byte[]> blocks =
        Pattern.compile("-----BEGIN " + label + "-----([^-]*)")
            .matcher(Files.readString(file, ISO_8859_1))
            .results()
            .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
            .toList();
    if (blocks.isEmpty()) {
      throw new BundlorException("%s has no block BEGIN %s: %s.".formatted(file, label, remedy));
    }
    return blocks;
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }
}
