package io.chaintally.app.served;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.net.http.HttpResponse;

/** An OpenAPI document, and a validator that holds answers to it. No field may be undeclared. */
public final class Contract {
  static final ObjectMapper JSON = new ObjectMapper();

  private final SchemaRegistry validator =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
  private final JsonNode document;

  public Contract(String text) throws JsonProcessingException {
    document = JSON.readTree(text);
    close(document);
  }

  public JsonNode paths() {
    return document.get("paths");
  }

  public void check(JsonNode operation, HttpResponse<String> reply) throws JsonProcessingException {
    JsonNode response = operation.get("responses").path(Integer.toString(reply.statusCode()));
    if (response.has("$ref")) {
      response = document.at(response.get("$ref").asText().substring(1));
    }
    String type = reply.headers().firstValue("Content-Type").orElseThrow().replaceFirst(";.*", "");
    JsonNode media = response.path("content").path(type.replaceFirst("^image/.*", "image/*"));
    assertThat(media.isObject()).as("%s as %s is described", reply, type).isTrue();
    if (media.has("x-itemSchema")) {
      Schema schema = compile(media.get("x-itemSchema"));
      for (String line : reply.body().lines().toList()) {
        assertThat(schema.validate(JSON.readTree(line))).as("%s: %s", reply, line).isEmpty();
      }
    } else if (type.endsWith("json")) {
      check(media.get("schema"), JSON.readTree(reply.body()), reply);
    }
  }

  void check(JsonNode schema, JsonNode value, Object source) {
    assertThat(compile(schema).validate(value)).as("%s: %s", source, value).isEmpty();
  }

  private Schema compile(JsonNode schema) {
    ObjectNode whole = schema.deepCopy();
    whole.set("components", document.get("components"));
    return validator.getSchema(whole);
  }

  private static void close(JsonNode node) {
    node.forEach(Contract::close);
    if (node instanceof ObjectNode object && object.has("type") && object.has("properties")) {
      object.putIfAbsent("additionalProperties", object.booleanNode(false));
    }
  }
}
