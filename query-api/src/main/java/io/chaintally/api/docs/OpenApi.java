package io.chaintally.api.docs;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.CaseFormat;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.chaintally.api.Json;
import io.chaintally.api.Parameter;
import io.chaintally.api.Problem;
import io.chaintally.api.Route;
import io.javalin.http.HandlerType;
import java.util.List;

/** Describes routes in OpenAPI 3.1. */
final class OpenApi {
  private static final String DESCRIPTION =
      """
      Who holds what, at any block. An answer shows the state after one whole block. \
      Amounts are decimal strings in base units, times are RFC 3339 in UTC, \
      and what is not known is null. Names and symbols come from the chain: treat them as text.\
      """;

  private static final ImmutableMap<String, String> PROBLEMS =
      ImmutableMap.of(
          "400", "A parameter is malformed, repeated or unknown to the route. The detail names it.",
          "401", "The key is missing or wrong.",
          "404", "The network, or what the path names, is not indexed.",
          "409",
              "A reorganisation replaced the block that the cursor's list showed, or the change breaks a rule.",
          "422", "The request is well formed, and the index cannot answer it truthfully.",
          "429", "The client has sent too many requests, or has too many open.",
          "503", "The server is starting, not ready or busy, or the request took too long.",
          "default", "Any other error.");

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  static ObjectNode describe(List<Route> routes) {
    return new OpenApi()
        .document(routes.stream().filter(route -> !route.bodies().isEmpty()).toList());
  }

  private ObjectNode document(List<Route> routes) {
    ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.1.0");
    ObjectNode info = document.putObject("info").put("title", "Chaintally").put("version", "1");
    info.put("description", DESCRIPTION);
    document.putArray("servers").addObject().put("url", "/");
    ArrayNode tags = document.putArray("tags");
    routes.stream()
        .map(Route::feature)
        .distinct()
        .sorted()
        .forEach(
            each ->
                tags.addObject()
                    .put("name", each.toString())
                    .put("description", each.description()));
    ObjectNode paths = document.putObject("paths");
    for (Route route : routes) {
      for (HandlerType method : route.methods()) {
        String verb = Ascii.toLowerCase(method.name());
        operation(route, verb, paths.withObjectProperty(route.path()).putObject(verb));
      }
    }
    ObjectNode components = document.putObject("components");
    ObjectNode responses = components.putObject("responses");
    PROBLEMS.forEach((status, meaning) -> problem(status, meaning, responses));
    if (routes.stream().anyMatch(route -> route.action() instanceof Route.Keyed)) {
      components.withObject("/securitySchemes/key").put("type", "http").put("scheme", "bearer");
    }
    components.set("schemas", schemas.definitions());
    return document;
  }

  private void operation(Route route, String verb, ObjectNode operation) {
    operation.put("operationId", id(verb, route.path())).put("summary", route.summary());
    operation.putArray("tags").add(route.feature().toString());
    ArrayNode parameters = operation.putArray("parameters");
    for (Parameter each : route.parameters()) {
      if (route.isInPath(each)) {
        parameter(each.required(), "path", parameters);
      } else if (verb.equals("post") && route.action() instanceof Route.Raw) {
        formField(each, operation);
      } else {
        parameter(each, each.type() == Parameter.Type.HEADER ? "header" : "query", parameters);
      }
    }
    if (verb.equals("post")
        && (route.action() instanceof Route.Download || route.action() instanceof Route.Upload)) {
      operation.putObject("requestBody").put("required", true);
      operation.withObject("/requestBody/content/text~1plain/schema").put("type", "string");
    }
    if (route.action() instanceof Route.Keyed keyed) {
      operation.putArray("security").addObject().putArray("key");
      if (keyed.request() != null) {
        operation
            .putObject("requestBody")
            .put("required", true)
            .putObject("content")
            .putObject(Route.JSON)
            .set("schema", schemas.of(keyed.request()));
      }
    }
    ObjectNode responses = operation.putObject("responses");
    ObjectNode success = responses.putObject("200").put("description", route.summary() + ".");
    route.bodies().forEach(body -> content(route, body, success.withObjectProperty("content")));
    if (verb.equals("get")
        && (route.action() instanceof Route.Query || route.action() instanceof Route.Raw)) {
      header(success, "ETag", "Send it as If-None-Match.", "string");
      responses.putObject("304").put("description", "The answer still has that ETag.");
    }
    PROBLEMS.keySet().stream()
        .filter(status -> canFail(route, status))
        .forEach(
            status ->
                responses
                    .putObject(status)
                    .put("$ref", "#/components/responses/Problem-" + status));
  }

  private static boolean canFail(Route route, String status) {
    return switch (status) {
      case "400" -> !route.parameters().isEmpty();
      case "404" ->
          route.parameters().stream()
              .anyMatch(each -> route.isInPath(each) || each.name().equals("network"));
      case "401" -> route.action() instanceof Route.Keyed;
      case "409" ->
          route.parameters().contains(Parameter.CURSOR)
              || route.action() instanceof Route.Upload
              || route.action() instanceof Route.Keyed;
      case "422" ->
          route.action() instanceof Route.Query || route.action() instanceof Route.Download;
      case "429" -> !(route.action() instanceof Route.Probe);
      default -> true;
    };
  }

  private void content(Route route, Route.Body body, ObjectNode content) {
    if (body instanceof Route.Enveloped enveloped) {
      content.putObject(Route.JSON).set("schema", schemas.of(enveloped));
    } else if (body instanceof Route.Plain plain) {
      ObjectNode media = content.putObject(plain.mediaType());
      if (plain.mediaType().equals(Route.JSON)) {
        media.set("schema", anyOf(plain.types()));
        return;
      }
      ObjectNode text = media.putObject("schema").put("type", "string");
      if (!plain.types().isEmpty()) {
        // OpenAPI 3.2 calls it itemSchema, and 3.1 has no word for it.
        media.set("x-itemSchema", anyOf(plain.types()));
        text.put(
            "description",
            "Each %s is one of these schemas: %s."
                .formatted(
                    route.action() instanceof Route.Events ? "event's data" : "line",
                    String.join(", ", Iterables.transform(plain.types(), Class::getSimpleName))));
      }
    }
  }

  private ObjectNode anyOf(List<Class<?>> types) {
    if (types.size() == 1) {
      return schemas.of(types.get(0));
    }
    ObjectNode schema = Json.MAPPER.createObjectNode();
    types.forEach(type -> schema.withArrayProperty("anyOf").add(schemas.of(type)));
    return schema;
  }

  private void problem(String status, String meaning, ObjectNode responses) {
    ObjectNode response = responses.putObject("Problem-" + status).put("description", meaning);
    if (status.equals("429") || status.equals("503")) {
      header(response, "Retry-After", "Seconds to wait.", "integer");
    }
    response
        .putObject("content")
        .putObject(Problem.MEDIA_TYPE)
        .set("schema", schemas.of(Problem.ProblemDocument.class));
  }

  private static void header(ObjectNode response, String name, String meaning, String type) {
    ObjectNode header = response.putObject("headers").putObject(name).put("description", meaning);
    header.putObject("schema").put("type", type);
  }

  private static void parameter(Parameter parameter, String place, ArrayNode parameters) {
    parameters
        .addObject()
        .put("name", parameter.name())
        .put("in", place)
        .put("description", parameter.description())
        .put("required", parameter.isRequired())
        .set("schema", schema(parameter));
  }

  private static void formField(Parameter field, ObjectNode operation) {
    ObjectNode form =
        operation.withObject("/requestBody/content/application~1x-www-form-urlencoded/schema");
    form.put("type", "object")
        .withObjectProperty("properties")
        .set(field.name(), schema(field).put("description", field.description()));
    if (field.isRequired()) {
      form.withArrayProperty("required").add(field.name());
    }
  }

  private static ObjectNode schema(Parameter parameter) {
    ObjectNode schema = Json.MAPPER.createObjectNode();
    parameter.choices().forEach(choice -> schema.withArrayProperty("enum").add(choice));
    return switch (parameter.type()) {
      case TEXT, HEADER -> schema.put("type", "string");
      case NUMBER -> schema.put("type", "integer").put("format", "int64").put("minimum", 0);
      case FLAG -> schema.put("type", "boolean");
    };
  }

  /** Such as getTokensByTokenHolders. */
  private static String id(String verb, String path) {
    String words = verb + path.replace(Route.PREFIX, "").replace("/api/v1", "").replace("{", "by/");
    return CaseFormat.LOWER_HYPHEN.to(
        CaseFormat.LOWER_CAMEL, words.replace("}", "").replaceAll("\\W+", "-"));
  }
}
