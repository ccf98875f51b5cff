package io.chaintally.app.embedded;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The part of Confluent's schema registry API that its clients and the common tools call. */
public final class EmbeddedRegistry implements AutoCloseable {
  private static final String CONTENT_TYPE = "application/vnd.schemaregistry.v1+json";
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Confluent's error codes begin with their HTTP status. */
  private static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;
    final int code;

    Refusal(int code, String message) {
      super(message);
      this.code = code;
    }
  }

  private record Version(String subject, int version, int id, String schema) {}

  private final SchemaStore store;
  private final @Nullable Logins logins;
  private final Javalin javalin;

  /** On loopback, with no login. */
  public EmbeddedRegistry(Path file, int port) {
    this(file, Ports.LOOPBACK, port, null);
  }

  EmbeddedRegistry(Path file, String host, int port, @Nullable Logins logins) {
    this.logins = logins;
    store = new SchemaStore(file);
    javalin =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.startup.showOldJavalinVersionWarning = false;
                  addRoutes(config.routes);
                })
            .start(host, port);
  }

  @Override
  public void close() {
    javalin.stop();
  }

  private void addRoutes(RoutesConfig routes) {
    routes.before(this::checkLogin);
    routes.get("/schemas/types", c -> reply(c, List.of("AVRO")));
    routes.get("/schemas/ids/{id}", c -> reply(c, Map.of("schema", schemaById(c).toString())));
    routes.get("/schemas/ids/{id}/versions", c -> reply(c, uses(store.idOf(schemaById(c)))));
    routes.get("/subjects", c -> reply(c, store.subjects().keySet()));
    routes.get(
        "/subjects/{subject}/versions",
        c -> reply(c, Lists.transform(versions(c), Version::version)));
    routes.get("/subjects/{subject}/versions/{version}", c -> reply(c, version(c)));
    routes.post("/subjects/{subject}", c -> reply(c, lookUp(c)));
    routes.post("/subjects/{subject}/versions", c -> reply(c, Map.of("id", register(c))));
    routes.post(
        "/compatibility/subjects/{subject}/versions/{version}",
        c ->
            reply(
                c, Map.of("is_compatible", store.isCompatible(c.pathParam("subject"), posted(c)))));
    for (String path : List.of("/config", "/config/{subject}")) {
      routes.get(path, c -> reply(c, Map.of("compatibilityLevel", "BACKWARD_TRANSITIVE")));
    }
    routes.exception(Refusal.class, (e, c) -> refuse(c, e.code, e.getMessage()));
    // Clients look up a topic's associations first, and need a plain 404 to go on without them.
    routes.exception(
        HttpResponseException.class, (e, c) -> refuse(c, e.getStatus(), e.getMessage()));
  }

  private void checkLogin(Context context) {
    if (logins != null
        && !isFrom(logins.stages(), context)
        && !isFrom(logins.consumer(), context)) {
      context.header("WWW-Authenticate", "Basic realm=\"Chaintally\"");
      throw new Refusal(401, "Log in as the consumer in endpoints.json");
    }
  }

  private static boolean isFrom(Logins.Login login, Context context) {
    return login.authorizes(String.valueOf(context.header("Authorization")));
  }

  private Schema schemaById(Context context) {
    Schema schema = store.schema(requireNonNullElse(Ints.tryParse(context.pathParam("id")), 0));
    if (schema == null) {
      throw new Refusal(40403, "Schema not found");
    }
    return schema;
  }

  private List<Map<String, Object>> uses(int id) {
    return store.subjects().entrySet().stream()
        .filter(subject -> subject.getValue().contains(id))
        .map(
            each ->
                Map.<String, Object>of(
                    "subject", each.getKey(), "version", each.getValue().indexOf(id) + 1))
        .toList();
  }

  private List<Version> versions(Context context) {
    String subject = context.pathParam("subject");
    List<Integer> ids = store.subjects().get(subject);
    if (ids == null) {
      throw new Refusal(40401, "Subject not found");
    }
    return Lists.transform(
        ids, id -> new Version(subject, ids.indexOf(id) + 1, id, String.valueOf(store.schema(id))));
  }

  private Version version(Context context) {
    String wanted = context.pathParam("version");
    boolean latest = wanted.equals("latest") || wanted.equals("-1");
    return Lists.reverse(versions(context)).stream()
        .filter(version -> latest || wanted.equals(Integer.toString(version.version())))
        .findFirst()
        .orElseThrow(() -> new Refusal(40402, "Version not found"));
  }

  private Version lookUp(Context context) {
    int id = store.idOf(posted(context));
    return versions(context).stream()
        .filter(version -> version.id() == id)
        .findFirst()
        .orElseThrow(() -> new Refusal(40403, "Schema not found"));
  }

  private int register(Context context) {
    if (logins != null && !isFrom(logins.stages(), context)) {
      throw new Refusal(40301, "This login can only read");
    }
    String subject = context.pathParam("subject");
    Schema schema = posted(context);
    if (!store.isCompatible(subject, schema)) {
      throw new Refusal(409, "The schema cannot read what the subject's earlier versions wrote");
    }
    return store.register(subject, schema);
  }

  private static Schema posted(Context context) {
    // A web page can post a form to a loopback port, but not JSON.
    if (!String.valueOf(context.contentType()).matches("(?i)application/.*")
        || context.isFormUrlencoded()) {
      throw new Refusal(415, "Post " + CONTENT_TYPE);
    }
    try {
      return new Schema.Parser().parse(JSON.readTree(context.body()).path("schema").asText());
    } catch (JsonProcessingException | AvroRuntimeException e) {
      throw new Refusal(42201, "Not an Avro schema: " + e.getMessage());
    }
  }

  private static void refuse(Context context, int code, @Nullable String message) {
    context.status(code < 1000 ? code : code / 100);
    reply(context, Map.of("error_code", code, "message", String.valueOf(message)));
  }

  private static void reply(Context context, Object body) {
    context.json(body).contentType(CONTENT_TYPE);
  }
}
