package io.chaintally.api.docs;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.impl.DefinitionKey;
import com.github.victools.jsonschema.generator.naming.DefaultSchemaDefinitionNamingStrategy;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import io.chaintally.api.Json;
import io.chaintally.api.Route;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON Schemas of the records that routes answer with. */
final class Schemas {
  /** Two records of one name are told apart by the classes that they lie in. */
  private static final class Names extends DefaultSchemaDefinitionNamingStrategy {
    @Override
    public void adjustDuplicateNames(
        Map<DefinitionKey, String> names, SchemaGenerationContext context) {
      names.replaceAll(
          (key, name) -> key.getType().getErasedType().getName().replaceAll(".*\\.|\\$", ""));
      if (names.values().stream().distinct().count() < names.size()) {
        super.adjustDuplicateNames(names, context);
      }
    }
  }

  private final SchemaBuilder builder;

  Schemas() {
    SchemaGeneratorConfigBuilder config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(new JacksonModule(JacksonOption.FLATTENED_ENUMS_FROM_JSONVALUE))
            .with(
                Option.DEFINITIONS_FOR_ALL_OBJECTS,
                Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                Option.EXTRA_OPEN_API_FORMAT_VALUES,
                Option.PLAIN_DEFINITION_KEYS);
    config
        .forFields()
        .withRequiredCheck(field -> !isOmittable(field))
        .withNullableCheck(
            field ->
                !field.isFakeContainerItemScope()
                    && !isOmittable(field)
                    && field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class));
    config
        .forTypesInGeneral()
        // As declared.
        .withPropertySorter((unusedFirst, unusedSecond) -> 0)
        .withDefinitionNamingStrategy(new Names())
        .withCustomDefinitionProvider(
            (type, context) ->
                type.isInstanceOf(JsonNode.class) || type.getErasedType() == Object.class
                    ? new CustomDefinition(Json.MAPPER.createObjectNode(), true)
                    : null);
    builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
  }

  /** The node is filled in by {@link #definitions}, so it must not be copied before. */
  ObjectNode of(Class<?> type) {
    return builder.createSchemaReference(type);
  }

  ObjectNode of(Route.Enveloped body) {
    ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "object");
    ObjectNode fields = schema.putObject("properties");
    if (body.isList()) {
      fields.putObject("data").put("type", "array").set("items", of(body.data()));
      fields.set("next", nullable("string", "The cursor of the next page."));
      fields.set("previous", nullable("string", "The cursor of the page before."));
    } else {
      fields.set("data", of(body.data()));
    }
    fields.set(
        "indexedHeight",
        nullable("integer", "The newest block when it was read.").put("format", "int64"));
    body.beside().forEach((name, type) -> fields.set(name, of(type)));
    fields.fieldNames().forEachRemaining(schema.putArray("required")::add);
    return schema;
  }

  /** Called last. */
  ObjectNode definitions() {
    return builder.collectDefinitions("components/schemas");
  }

  private static ObjectNode nullable(String type, String description) {
    ObjectNode schema = Json.MAPPER.createObjectNode();
    schema.putArray("type").add(type).add("null");
    return schema.put("description", description);
  }

  private static boolean isOmittable(FieldScope field) {
    JsonInclude own = field.getAnnotationConsideringFieldAndGetter(JsonInclude.class);
    JsonInclude rule =
        own != null
            ? own
            : field.getRawMember().getDeclaringClass().getAnnotation(JsonInclude.class);
    return rule != null && rule.value() != JsonInclude.Include.ALWAYS;
  }
}
