package io.chaintally.api;

import io.javalin.http.HttpStatus;
import java.nio.ByteBuffer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;

/** Problem documents for the requests that are refused before any route sees them. */
final class JettyProblems extends ErrorHandler {
  static final int MAX_HEAD_BYTES = 8192;

  @Override
  protected void generateResponse(
      Request request,
      Response response,
      int code,
      String message,
      Throwable cause,
      Callback callback) {
    HttpStatus status = HttpStatus.forStatus(code);
    String detail =
        status == HttpStatus.URI_TOO_LONG || status == HttpStatus.REQUEST_HEADER_FIELDS_TOO_LARGE
            ? "The URL and the headers may have %d bytes together.".formatted(MAX_HEAD_BYTES)
            : status.isClientError()
                ? "The request is malformed. Check the URL's percent-encoding."
                : "The server's log has the cause.";
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, Problem.MEDIA_TYPE);
    response.write(true, ByteBuffer.wrap(new Problem(status, detail).bytes()), callback);
  }
}
