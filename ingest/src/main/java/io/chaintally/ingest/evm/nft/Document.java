package io.chaintally.ingest.evm.nft;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import io.chaintally.avro.NftAttribute;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is kept of an item's JSON. Text is cut to its limit, and is otherwise as it was written. */
record Document(
    @Nullable String name,
    @Nullable String description,
    @Nullable String image,
    List<NftAttribute> attributes) {
  static final int MAX_BYTES = 2 << 20;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_TOKENS = 100_000;
  private static final int MAX_ATTRIBUTES = 200;
  private static final int MAX_ATTRIBUTES_LENGTH = 16_384;
  private static final int MAX_LABEL = 256;
  private static final int MAX_DESCRIPTION = 8192;

  private static final ObjectMapper JSON =
      new ObjectMapper(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_DEPTH)
                          .maxTokenCount(MAX_TOKENS)
                          .build())
                  // Contracts build their JSON by joining strings.
                  .enable(
                      JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                      JsonReadFeature.ALLOW_TRAILING_COMMA)
                  .build())
          .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
          .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

  /**
   * Reads the fields of ERC-721 and ERC-1155, and the spellings that marketplaces have added.
   *
   * @param fill puts the item's id into a value
   */
  static Document parse(byte[] content, UnaryOperator<String> fill) throws Miss {
    JsonNode root = objectIn(content);
    String image =
        Stream.of("image", "image_url", "image_data")
            .map(field -> root.path(field).textValue())
            .filter(text -> text != null && !text.isBlank())
            .map(String::strip)
            .findFirst()
            .orElse(null);
    return new Document(
        Strings.emptyToNull(text(root.path("name"), MAX_LABEL, fill)),
        Strings.emptyToNull(text(root.path("description"), MAX_DESCRIPTION, fill)),
        image,
        attributes(root.path(root.hasNonNull("attributes") ? "attributes" : "properties"), fill));
  }

  private static JsonNode objectIn(byte[] content) throws Miss {
    if (content.length > MAX_BYTES) {
      throw Miss.permanent("The document is larger than %d MiB.".formatted(MAX_BYTES >> 20));
    }
    try {
      JsonNode root = JSON.readTree(content);
      if (root.isObject()) {
        return root;
      }
    } catch (StreamConstraintsException e) {
      throw Miss.permanent("The document is nested too deeply, or has too many or too long parts.");
    } catch (IOException | NumberFormatException e) {
      // As for any other JSON value.
    }
    // Hosts in trouble send a page with 200.
    throw new Miss(Miss.Kind.DOUBTFUL, "The document is neither a JSON object nor an image.");
  }

  private static List<NftAttribute> attributes(JsonNode given, UnaryOperator<String> fill) {
    Iterable<Map.Entry<String, JsonNode>> named =
        given.isArray()
            ? Iterables.transform(
                given, each -> Map.entry(each.path("trait_type").asText(""), each))
            : given.properties();
    List<NftAttribute> kept = new ArrayList<>();
    int length = 0;
    for (Map.Entry<String, JsonNode> each : named) {
      JsonNode node = each.getValue().isObject() ? each.getValue().path("value") : each.getValue();
      String value = text(node, MAX_LABEL, fill);
      if (!value.isEmpty()) {
        String trait = cut(each.getKey(), MAX_LABEL);
        length += trait.length() + value.length();
        if (kept.size() == MAX_ATTRIBUTES || length > MAX_ATTRIBUTES_LENGTH) {
          break;
        }
        kept.add(new NftAttribute(trait, value));
      }
    }
    return kept;
  }

  private static String text(JsonNode value, int limit, UnaryOperator<String> fill) {
    return value.isValueNode() ? cut(fill.apply(cut(value.asText(""), limit)), limit) : "";
  }

  private static String cut(String text, int limit) {
    int[] kept = text.codePoints().limit(limit).map(point -> point == 0 ? 0xFFFD : point).toArray();
    return new String(kept, 0, kept.length);
  }
}
