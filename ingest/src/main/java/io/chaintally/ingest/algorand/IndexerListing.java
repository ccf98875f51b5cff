package io.chaintally.ingest.algorand;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.UrlEscapers;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.schemas.Failure;
import io.chaintally.schemas.Voting;
import java.util.ArrayList;
import java.util.List;

/** Pages through the online accounts of an Algorand Indexer, which moves on between pages. */
final class IndexerListing {
  private static final String PAGE = "/v2/accounts?online-only=true&exclude=all&limit=1000";

  private IndexerListing() {}

  static Seed.Listing read(SeedOrigin.Indexer indexer) {
    try (RestClient rest =
        new RestClient(List.of(indexer.url()), null, "X-Indexer-API-Token", indexer.token())) {
      return readPages(rest);
    } catch (NodeException | IllegalArgumentException e) {
      throw new Failure(
          "The Indexer did not list the online accounts: " + e.getMessage(),
          "Check its URL and token, and that its operator has enabled online-only on /v2/accounts",
          e);
    }
  }

  private static Seed.Listing readPages(RestClient rest) {
    List<AlgorandAccount> accounts = new ArrayList<>();
    long firstRound = Long.MAX_VALUE;
    long lastRound = 0;
    for (String path = PAGE; ; ) {
      JsonNode page = rest.get(path).json();
      checkArgument(page.path("current-round").isIntegralNumber(), "its answer names no round");
      firstRound = Math.min(firstRound, page.path("current-round").asLong());
      lastRound = Math.max(lastRound, page.path("current-round").asLong());
      for (JsonNode account : page.path("accounts")) {
        if (account.path("status").asText().equals("Online")) {
          accounts.add(account(account));
        }
      }
      String next = page.path("next-token").asText("");
      if (next.isEmpty() || page.path("accounts").isEmpty()) {
        return new Seed.Listing(accounts, firstRound, lastRound);
      }
      path = PAGE + "&next=" + UrlEscapers.urlFormParameterEscaper().escape(next);
    }
  }

  private static AlgorandAccount account(JsonNode account) {
    return Quantities.account(
        AlgorandFormat.publicKey(account.path("address").asText()),
        Voting.ONLINE,
        unsigned(account.path("amount-without-pending-rewards")),
        unsigned(account.path("reward-base")),
        unsigned(account.at("/participation/vote-first-valid")),
        unsigned(account.at("/participation/vote-last-valid")));
  }

  private static long unsigned(JsonNode number) {
    return number.bigIntegerValue().longValue();
  }
}
