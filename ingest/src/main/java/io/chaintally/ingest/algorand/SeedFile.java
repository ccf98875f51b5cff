package io.chaintally.ingest.algorand;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Voting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads an export: the accounts that are online after one round. */
final class SeedFile {
  private static final int FORMAT = 1;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private SeedFile() {}

  static Seed.Listing read(Path path, String genesisId) {
    JsonNode export = parse(path);
    try {
      long format = whole(export, "format");
      checkArgument(
          format == FORMAT, "it has format %s, and this version reads %s", format, FORMAT);
      String exported = export.path("genesisId").asText();
      checkArgument(
          exported.equals(genesisId),
          "its genesisId is %s, and the node's is \"%s\"",
          export.get("genesisId"),
          genesisId);
      long round = whole(export, "round");
      checkArgument(round == Quantities.capped(round), "its round is too large");
      checkArgument(export.path("accounts").isArray(), "it has no list of accounts");
      Map<ByteBuffer, AlgorandAccount> accounts = new LinkedHashMap<>();
      for (JsonNode entry : export.path("accounts")) {
        int number = accounts.size() + 1;
        AlgorandAccount account = account(entry, number);
        checkArgument(
            accounts.put(account.getAddress(), account) == null,
            "account %s repeats an address",
            number);
      }
      return new Seed.Listing(List.copyOf(accounts.values()), round, round);
    } catch (IllegalArgumentException e) {
      throw new Failure(
          "The seed file %s cannot be used: %s".formatted(path, e.getMessage()),
          "Pass an unchanged export of this network",
          e);
    }
  }

  private static JsonNode parse(Path path) {
    try {
      return JSON.readTree(Files.readAllBytes(path));
    } catch (JsonProcessingException e) {
      throw new Failure(
          "The seed file %s is not JSON from line %d on"
              .formatted(path, e.getLocation().getLineNr()),
          "Pass an unchanged export of this network",
          e);
    } catch (IOException e) {
      throw new Failure("The seed file %s cannot be read".formatted(path), "Check its path", e);
    }
  }

  private static AlgorandAccount account(JsonNode entry, int number) {
    try {
      return Quantities.account(
          AlgorandFormat.publicKey(entry.path("address").asText()),
          Voting.ONLINE,
          whole(entry, "microAlgos"),
          whole(entry, "rewardsBase"),
          whole(entry, "voteFirst"),
          whole(entry, "voteLast"));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("in account %d, %s".formatted(number, e.getMessage()), e);
    }
  }

  /** With or without quotes. */
  private static long whole(JsonNode object, String field) {
    try {
      return Long.parseUnsignedLong(object.path(field).asText());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(field + " is missing or is not a whole number", e);
    }
  }
}
