package io.chaintally.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.io.UncheckedIOException;
import okhttp3.Credentials;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.avro.Schema;

/**
 * A client of any registry that speaks Confluent's REST API. A fault that may pass is an {@link
 * UncheckedIOException}, and one that the user must mend is a {@link Failure}.
 */
public final class HttpSchemaRegistry implements SchemaRegistry {
  private static final MediaType CONTENT_TYPE =
      MediaType.get("application/vnd.schemaregistry.v1+json");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final OkHttpClient http = new OkHttpClient();
  private final HttpUrl base;
  private final Headers login;

  /** The URL's {@code user:password@}, if any, is sent as Basic authentication. */
  public HttpSchemaRegistry(String url) {
    HttpUrl given = HttpUrl.parse(url);
    if (given == null) {
      throw new Failure(
          "The schema registry's address is not a URL",
          "Pass one like http://localhost:8081, with any user:password@ percent-encoded");
    }
    base = given.newBuilder().username("").password("").build();
    login =
        given.equals(base)
            ? Headers.of()
            : Headers.of(
                "Authorization", Credentials.basic(given.username(), given.password(), UTF_8));
  }

  @Override
  public int register(String subject, Schema schema) {
    String body = JSON.createObjectNode().put("schema", schema.toString()).toString();
    Request.Builder request = to("subjects/" + subject + "/versions");
    return ask(request.post(RequestBody.create(body, CONTENT_TYPE)), "id").asInt();
  }

  @Override
  public Schema schema(int id) {
    return new Schema.Parser().parse(ask(to("schemas/ids/" + id), "schema").asText());
  }

  /** The registry's default rule for a subject's next schema. */
  public String compatibility() {
    return ask(to("config"), "compatibilityLevel").asText();
  }

  private Request.Builder to(String path) {
    return new Request.Builder()
        .url(base.newBuilder().addPathSegments(path).build())
        .headers(login);
  }

  private JsonNode ask(Request.Builder request, String field) {
    try (Response response = http.newCall(request.build()).execute()) {
      String body = response.body().string();
      checkStatus(response.code(), body);
      return field(body, field);
    } catch (IOException e) {
      throw new UncheckedIOException(name() + " is not available: " + e.getMessage(), e);
    }
  }

  private void checkStatus(int status, String body) throws IOException {
    if (status == 401 || status == 403) {
      throw new Failure(
          "%s refused the login (HTTP %d)".formatted(name(), status),
          "Put a user:password@ that may read and register schemas in its URL");
    }
    String answer = "HTTP " + status + " " + Ascii.truncate(body, 300, "...");
    if (status >= 500 || status == 408 || status == 429) {
      throw new IOException(answer);
    }
    if (status >= 300) {
      throw new Failure(
          name() + " answered " + answer,
          "Check that it is the one that holds this network's schemas");
    }
  }

  private JsonNode field(String body, String field) {
    try {
      return JSON.readTree(body).required(field);
    } catch (JsonProcessingException | IllegalArgumentException e) {
      throw new Failure(name() + " does not answer as a registry does", "Check its URL", e);
    }
  }

  private String name() {
    return "The schema registry at " + base.redact();
  }
}
