package org.bundlor.s3;

import java.net.URI;
import java.time.Duration;
import java.util.function.Supplier;
import org.bundlor.api.BundlorException;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.retries.api.RetryStrategy;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** The SDK's S3 client and the short cut beside it, which share their connections. */
record Clients(S3Client s3, DirectGet direct, SdkHttpClient http) implements AutoCloseable {
  /** Each open stream holds one, and slow readers must not keep writers waiting. */
  private static final int CONNECTIONS = 4096;

  static Clients open(
      S3Settings settings, AwsCredentialsProvider credentials, AwsRegionProvider regions) {
    return withOwnClasses(
        () -> build(settings, () -> resolve(settings, credentials), region(settings, regions)));
  }

  @Override
  public void close() {
    try (http) {
      s3.close();
    }
  }

  private static Clients build(
      S3Settings settings, AwsCredentialsProvider credentials, Region region) {
    SdkHttpClient http =
        Apache5HttpClient.builder()
            .maxConnections(CONNECTIONS)
            .connectionAcquisitionTimeout(Duration.ofMinutes(1))
            // It would add a round trip to each upload.
            .expectContinueEnabled(false)
            .build();
    var direct = new DirectGet(http, credentials, region);
    RetryStrategy retries =
        AwsRetryStrategy.standardRetryStrategy().toBuilder()
            .maxAttempts(settings.attempts())
            .retryOnException(Clients::isConflict)
            // With many requests under way, one hiccup would trip it.
            .circuitBreakerEnabled(false)
            .build();
    S3ClientBuilder s3 =
        S3Client.builder()
            .region(region)
            .credentialsProvider(credentials)
            .httpClient(http)
            .serviceConfiguration(options -> options.expectContinueEnabled(false))
            .overrideConfiguration(
                options -> options.retryStrategy(retries).addExecutionInterceptor(direct));
    if (!settings.endpoint().isEmpty()) {
      s3.endpointOverride(URI.create(settings.endpoint())).forcePathStyle(true);
    }
    return new Clients(s3.build(), direct, http);
  }

  /** Two conditional writes of one key have met. S3 asks for a retry, and the SDK makes none. */
  private static boolean isConflict(Throwable failure) {
    return failure instanceof S3Exception answer
        && "ConditionalRequestConflict".equals(answer.awsErrorDetails().errorCode());
  }

  private static Region region(S3Settings settings, AwsRegionProvider regions) {
    try {
      return settings.region().isEmpty() ? regions.getRegion() : Region.of(settings.region());
    } catch (SdkException none) {
      throw new BundlorException(
          ("No region is set for %s. Set AWS_REGION, or region in ~/.aws/config. A server without"
                  + " regions takes us-east-1.")
              .formatted(settings.location()));
    }
  }

  private static AwsCredentials resolve(S3Settings settings, AwsCredentialsProvider credentials) {
    try {
      return withOwnClasses(credentials::resolveCredentials);
    } catch (SdkException none) {
      // Without its cause, which may quote a credentials file or a program's output.
      throw new BundlorException(
          ("No usable credentials were found for %s. Set AWS_ACCESS_KEY_ID and"
                  + " AWS_SECRET_ACCESS_KEY, sign in to a profile of ~/.aws, or give the machine a"
                  + " role.")
              .formatted(settings.location()));
    }
  }

  /** The SDK looks for its parts through the thread's class loader, which in OSGi lacks them. */
  private static <T> T withOwnClasses(Supplier<T> action) {
    Thread thread = Thread.currentThread();
    ClassLoader previous = thread.getContextClassLoader();
    thread.setContextClassLoader(Clients.class.getClassLoader());
    try {
      return action.get();
    } finally {
      thread.setContextClassLoader(previous);
    }
  }
}
