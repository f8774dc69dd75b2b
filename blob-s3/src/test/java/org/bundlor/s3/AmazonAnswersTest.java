package org.bundlor.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.bundlor.api.BundlorException;
import org.bundlor.testing.TestBucket;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that Amazon documents and the tests' S3 server never gives, played from a script. */
class AmazonAnswersTest {
  private static final String KEY = Keys.ofBinary("ab".repeat(32));
  private static final int TWO_PARTS = (int) Upload.PART + 1;
  private static final Answer EMPTY = new Answer(200, "");
  private static final Answer UPLOAD_BEGUN =
      new Answer(
          200,
          "<InitiateMultipartUploadResult><UploadId>u</UploadId></InitiateMultipartUploadResult>");

  private record Answer(int status, String body) {
    static Answer error(int status, String code) {
      return new Answer(status, "<Error><Code>" + code + "</Code></Error>");
    }
  }

  private final Queue<Answer> script = new ConcurrentLinkedQueue<>();
  private final Queue<String> methods = new ConcurrentLinkedQueue<>();
  private HttpServer server;
  private Bucket bucket;
  @TempDir Path folder;

  @BeforeEach
  void open() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::answer);
    server.start();
    String endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
    var settings = new S3Settings("bucket", endpoint, "", folder, 0, 2);
    bucket =
        new Bucket(
            Clients.open(settings, TestBucket.CREDENTIALS, () -> TestBucket.REGION), settings);
  }

  @AfterEach
  void close() {
    bucket.close();
    server.stop(0);
  }

  @Test
  void anErrorInsideA200IsRetriedAndIsNoSuccess() throws IOException {
    Path file = Files.write(folder.resolve("binary"), new byte[TWO_PARTS]);
    Answer failed = Answer.error(200, "InternalError");
    script.addAll(
        List.of(EMPTY, failed, failed, UPLOAD_BEGUN, EMPTY, EMPTY, failed, failed, EMPTY));

    assertThatThrownBy(() -> bucket.write(KEY, file))
        .isInstanceOf(BundlorException.class)
        .hasMessageContaining("InternalError");
    assertThat(methods)
        .as("two copies, then an upload whose completion fails twice")
        .containsExactly("HEAD", "PUT", "PUT", "POST", "PUT", "PUT", "POST", "POST", "DELETE");
  }

  @Test
  void aCreateThatMeetsAnotherIsSentAgain() {
    script.add(Answer.error(409, "ConditionalRequestConflict"));
    script.add(Answer.error(412, "PreconditionFailed"));

    bucket.create("META/reference.key", new byte[1]);

    assertThat(methods).containsExactly("PUT", "PUT");
  }

  @Test
  void aListingGoesOnAfterEmptyPages() {
    String page = "<ListBucketResult>%s</ListBucketResult>";
    String more =
        "<IsTruncated>true</IsTruncated><NextContinuationToken>%s</NextContinuationToken>";
    String object =
        "<Contents><Key>a</Key><Size>1</Size><LastModified>2020-01-01T00:00:00Z</LastModified></Contents>";
    for (String content : List.of(more.formatted(1), more.formatted(2), object)) {
      script.add(new Answer(200, page.formatted(content)));
    }

    assertThat(bucket.list("")).toIterable().extracting(Bucket.Entry::key).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({
    "301, PermanentRedirect",
    "400, AuthorizationHeaderMalformed",
    "400, IllegalLocationConstraintException"
  })
  void theRightRegionIsNamed(int status, String code) {
    script.add(Answer.error(status, code));

    assertThatThrownBy(bucket::checkAccess).hasMessageContaining("AWS_REGION to eu-south-1");
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      methods.add(exchange.getRequestMethod());
      exchange.getResponseHeaders().set("x-amz-bucket-region", "eu-south-1");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.getResponseHeaders().set("Content-Length", Integer.toString(TWO_PARTS));
      }
      Answer answer = script.remove();
      byte[] body = answer.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body);
      }
    }
  }
}
