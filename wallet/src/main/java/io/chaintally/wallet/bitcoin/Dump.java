package io.chaintally.wallet.bitcoin;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.files.Text;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one command of lncli or pool printed. */
public record Dump(Kind kind, List<Item> items) {
  private static final Pattern OUTPOINT = Pattern.compile("([0-9a-fA-F]{64}):([0-9]{1,9})");
  private static final Pattern HASH = Pattern.compile("[0-9a-fA-F]{64}");
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION);

  enum Kind {
    UNSPENT,
    SWEEPS,
    CHANNELS,
    CLOSED_CHANNELS,
    TRANSACTIONS,
    LEASES
  }

  record Outpoint(String hash, int index) {}

  /**
   * One entry of a dump.
   *
   * @param place the file and the entry's number, for messages
   */
  record Item(String place, JsonNode json) {
    String text(String field) {
      return checked(field, json.path(field).isTextual(), "text").asText();
    }

    /** Protobuf's JSON has large numbers as text. */
    BigInteger amount(String field) {
      String digits = json.path(field).asText();
      checked(field, digits.matches("-?[0-9]{1,19}"), "a whole number");
      return new BigInteger(digits);
    }

    boolean flag(String field) {
      return checked(field, json.path(field).isBoolean(), "true or false").asBoolean();
    }

    String hash(String field) {
      return checked(
              field, HASH.matcher(json.path(field).asText()).matches(), "a transaction's hash")
          .asText()
          .toLowerCase(Locale.ROOT);
    }

    Outpoint outpoint(String field) {
      Matcher parts = OUTPOINT.matcher(json.path(field).asText());
      checked(field, parts.matches(), "a hash, a colon and a number");
      return new Outpoint(
          parts.group(1).toLowerCase(Locale.ROOT), Integer.parseInt(parts.group(2)));
    }

    /** Empty if the field is missing, as in the dumps of older versions. */
    List<Item> items(String field) {
      return Streams.stream(json.path(field)).map(one -> new Item(place, one)).toList();
    }

    Failure refusal(String cause) {
      return new Failure(place + ": " + cause, "Make the dump again, from a node of this network");
    }

    @CanIgnoreReturnValue
    private JsonNode checked(String field, boolean holds, String expected) {
      if (!holds) {
        throw refusal("%s is not %s".formatted(field, expected));
      }
      return json.path(field);
    }
  }

  /** Tells by the content which command it is from. */
  public static Dump read(Path file) {
    JsonNode root = parse(file);
    for (String path :
        List.of(
            "/transaction_ids/transaction_ids",
            "/Sweeps/TransactionIds/transaction_ids",
            "/transaction_details/transactions",
            "/Sweeps/TransactionDetails/transactions")) {
      if (root.at(path).isArray()) {
        return of(file, Kind.SWEEPS, root.at(path));
      }
    }
    boolean closed = root.at("/channels/0").has("closing_tx_hash");
    return Map.of(
            "utxos", Kind.UNSPENT,
            "channels", closed ? Kind.CLOSED_CHANNELS : Kind.CHANNELS,
            "transactions", Kind.TRANSACTIONS,
            "leases", Kind.LEASES)
        .entrySet()
        .stream()
        .filter(list -> root.path(list.getKey()).isArray())
        .findFirst()
        .map(list -> of(file, list.getValue(), root.get(list.getKey())))
        .orElseThrow(
            () ->
                new Failure(
                    file + " has no list of utxos, channels, transactions, sweeps or leases",
                    "See `import-lnd --help` for the commands whose output it reads"));
  }

  private static Dump of(Path file, Kind kind, JsonNode list) {
    List<Item> items = new ArrayList<>();
    for (JsonNode entry : list) {
      JsonNode object = entry.isObject() ? entry : JSON.createObjectNode().set("tx_hash", entry);
      items.add(new Item("%s, entry %d".formatted(file, items.size() + 1), object));
    }
    return new Dump(kind, items);
  }

  private static JsonNode parse(Path file) {
    try (InputStream bytes = Files.newInputStream(file)) {
      return JSON.readTree(Text.reader(bytes));
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new Failure(
          "%s, line %d: this is not JSON (%s)"
              .formatted(
                  file, at == null ? 1 : at.getLineNr(), Text.shortened(e.getOriginalMessage())),
          "Save the command's output as it is, with `> FILE`",
          e);
    } catch (IOException e) {
      throw new Failure("Cannot read " + file, "Check the path and its rights", e);
    }
  }
}
