package io.chaintally.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.avro.Schema;

/** A client of any registry that speaks Confluent's REST API. */
public final class HttpSchemaRegistry implements SchemaRegistry {
  private static final MediaType CONTENT_TYPE =
      MediaType.get("application/vnd.schemaregistry.v1+json");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final OkHttpClient http = new OkHttpClient();
  private final HttpUrl base;

  public HttpSchemaRegistry(String url) {
    base = HttpUrl.get(url);
  }

  @Override
  public int register(String subject, Schema schema) {
    String body = JSON.createObjectNode().put("schema", schema.toString()).toString();
    Request.Builder request = to("subjects/" + subject + "/versions");
    return send(request.post(RequestBody.create(body, CONTENT_TYPE))).required("id").asInt();
  }

  @Override
  public Schema schema(int id) {
    return new Schema.Parser().parse(send(to("schemas/ids/" + id)).required("schema").asText());
  }

  private Request.Builder to(String path) {
    return new Request.Builder().url(base.newBuilder().addPathSegments(path).build());
  }

  private JsonNode send(Request.Builder request) {
    try (Response response = http.newCall(request.build()).execute()) {
      String body = response.body().string();
      if (!response.isSuccessful()) {
        throw new IOException("HTTP " + response.code() + " " + body);
      }
      return JSON.readTree(body);
    } catch (IOException e) {
      throw new Failure(
          "The schema registry at %s failed: %s".formatted(base.redact(), e.getMessage()),
          "Check that it is running and holds this network's schemas",
          e);
    }
  }
}
