package io.chaintally.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** A request that gets no answer, and why: an RFC 9457 problem document. */
final class Problem extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final HttpStatus status;

  Problem(HttpStatus status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  static Problem badParameter(String name, @Nullable String expectation) {
    return new Problem(
        HttpStatus.BAD_REQUEST, "The parameter %s is not valid: %s.".formatted(name, expectation));
  }

  static Problem notFound(String detail) {
    return new Problem(HttpStatus.NOT_FOUND, detail);
  }

  /** The request is well formed, and the index cannot answer it truthfully. */
  static Problem unanswerable(String detail) {
    return new Problem(HttpStatus.UNPROCESSABLE_CONTENT, detail);
  }

  static Problem unavailable(String detail) {
    return new Problem(HttpStatus.SERVICE_UNAVAILABLE, detail);
  }

  void writeTo(Context context) {
    ObjectNode document = Json.MAPPER.createObjectNode();
    document.put("type", "about:blank").put("title", status.getMessage());
    document.put("status", status.getCode()).put("detail", getMessage());
    context.status(status).contentType("application/problem+json").result(Json.bytes(document));
  }
}
