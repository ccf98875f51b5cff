package io.chaintally.api.docs;

import static io.chaintally.api.Feature.DOCS;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import io.chaintally.api.Json;
import io.chaintally.api.Prepared;
import io.chaintally.api.Route;
import io.javalin.http.Handler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.webjars.WebJarVersionLocator;

/** The OpenAPI document, and Swagger UI to browse it. */
public final class DocsRoutes {
  private static final String OWN = "io/chaintally/api/docs/";
  private static final String SCRIPT = "text/javascript; charset=utf-8";

  /** The browser itself refuses a request to any other host. */
  private static final String POLICY =
      "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'";

  private DocsRoutes() {}

  /**
   * The document is made when it is first asked for.
   *
   * @param served all of the server's routes, these too
   */
  public static List<Route> all(Supplier<List<Route>> served) {
    return List.of(
        Route.outside(DOCS, "/openapi.json", "This document")
            .gives(Route.JSON, Object.class)
            .raw(fixed(Route.JSON, () -> Json.bytes(OpenApi.describe(served.get())))),
        Route.page(
            DOCS, "/docs", fixed("text/html; charset=utf-8", () -> read(OWN + "index.html"))),
        Route.page(DOCS, "/docs/start.js", fixed(SCRIPT, () -> read(OWN + "start.js"))),
        // Not the whole webjar, whose own page loads an example from another host.
        swagger("swagger-ui-bundle.js", SCRIPT),
        swagger("swagger-ui.css", "text/css; charset=utf-8"));
  }

  private static Route swagger(String file, String type) {
    return Route.page(
        DOCS,
        "/docs/" + file,
        fixed(
            type,
            () -> read(requireNonNull(new WebJarVersionLocator().fullPath("swagger-ui", file)))));
  }

  private static Handler fixed(String type, Supplier<byte[]> bytes) {
    Supplier<Prepared> body = Suppliers.memoize(() -> new Prepared(bytes.get()));
    return context ->
        body.get()
            .send(
                context.contentType(type).header("Content-Security-Policy", POLICY),
                Prepared.REVALIDATE);
  }

  private static byte[] read(String resource) {
    try {
      return Resources.toByteArray(Resources.getResource(resource));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
