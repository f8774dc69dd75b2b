package org.bundlor.s3;

import java.util.Objects;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.bundlor.api.BundlorException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.AbortedException;

/** Words a failed request for the user. */
final class Refusals {
  private Refusals() {}

  static BundlorException explain(String action, String location, Exception failure) {
    String failed = "Cannot %s %s: ".formatted(action, location);
    if (failure instanceof AwsServiceException answer) {
      // The server's own text stays out, here and as a cause: it may repeat the access key.
      return new BundlorException(failed + reason(answer));
    }
    if (failure instanceof AbortedException) {
      return new BundlorException(failed + "the request was interrupted.", failure);
    }
    return new BundlorException(
        "%s%s. Check the endpoint and the network."
            .formatted(failed, ExceptionUtils.getRootCause(failure).getMessage()),
        failure);
  }

  private static String reason(AwsServiceException answer) {
    var details = answer.awsErrorDetails();
    String code = Objects.requireNonNullElse(details.errorCode(), "HTTP " + answer.statusCode());
    return switch (code) {
      case "NoSuchBucket" -> "the bucket does not exist. Check its name, or create it.";
      case "InvalidAccessKeyId", "SignatureDoesNotMatch", "InvalidToken", "ExpiredToken" ->
          ("the server rejects the credentials (%s). Check AWS_ACCESS_KEY_ID and"
                  + " AWS_SECRET_ACCESS_KEY, or the profile in use.")
              .formatted(code);
      case "AccessDenied", "HTTP 403" ->
          "access is denied. The credentials must be allowed to list the bucket, and to get, put"
              + " and delete its objects.";
      case "PermanentRedirect",
          "AuthorizationHeaderMalformed",
          "IllegalLocationConstraintException" ->
          "the bucket is not in this region. Set AWS_REGION to %s."
              .formatted(
                  details
                      .sdkHttpResponse()
                      .firstMatchingHeader("x-amz-bucket-region")
                      .orElse("the bucket's"));
      case "InvalidObjectState" ->
          "the object is archived. Restore it to a class that can be read.";
      case "RequestTimeTooSkewed" -> "this machine's clock is too far from the server's. Set it.";
      default ->
          "the server answered %s. Check the endpoint and the server's state.".formatted(code);
    };
  }
}
