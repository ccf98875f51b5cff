package io.chaintally.app.demo;

import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Token;
import io.chaintally.simnode.evm.TokenKind;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.text.StringSubstitutor;

/**
 * A points programme on the demo's EVM chain, with one of most things that a programme can have.
 */
public record DemoProgramme(Path file, List<Entry> roster) {
  /** As in the template. */
  private static final String NAME = "season-1";

  private static final String TEMPLATE =
      """
      # The demo's programme. An edit counts from the next batch on, and stays after a restart.
      name: season-1
      start: ${start}
      every: 30s
      decimals: 6
      assets:
        - name: Ether
          network: ${network}
          token: native
          price: 3000
        - name: Wrapped Ether
          network: ${network}
          token: ${wrapper}
          price: 3000
          multiplier: 2
          schedule:
            - {to: "${opening}", multiplier: 5}
        - name: ${tokenName}
          network: ${network}
          token: ${token}
          price: 1
      boosts:
        - name: ${collectionName}
          network: ${network}
          token: ${collection}
          multiplier: 1.05
          perItem: true
      boostCap: 1.2
      referrals: {level1: 25%, level2: 12%}
      exclude:
        - ${treasury} # The treasury.
        - ${wrapper} # Its coins back the wrapped ones, which earn already.
      corrections:
        - {address: ${finder}, points: 500, reason: Reported a bug}
      """;

  private static final int REFERRED = 30;
  private static final int REFERRALS_EACH = 3;

  /** Leaves a file that is there as it is. */
  static DemoProgramme write(EvmChain chain, Path folder) throws IOException {
    Ledger head = chain.head();
    Instant start = chain.at(0).time();
    Token token = head.tokens(TokenKind.ERC20).get(0);
    Token collection = head.tokens(TokenKind.ERC721).get(0);
    List<String> holders = largestFirst(head, token.address());
    Path file = folder.resolve("points.yaml");
    if (!Files.exists(file)) {
      Files.writeString(
          file,
          StringSubstitutor.replace(
              TEMPLATE,
              Map.of(
                  "treasury",
                  largestFirst(head, Token.NATIVE).get(0),
                  "start",
                  start,
                  "network",
                  DemoChains.EVM,
                  "wrapper",
                  head.tokens(TokenKind.WRAPPER).get(0).address(),
                  "opening",
                  start.plus(Duration.ofMinutes(5)),
                  "tokenName",
                  requireNonNull(token.name()),
                  "token",
                  token.address(),
                  "collectionName",
                  requireNonNull(collection.name()),
                  "collection",
                  collection.address(),
                  "finder",
                  holders.get(0))));
    }
    List<Entry> roster = new ArrayList<>();
    for (int i = 1; i < holders.size(); i++) {
      String referrer = holders.get((i - 1) / REFERRALS_EACH);
      roster.add(Entry.kyc(referrer, start));
      roster.add(Entry.referral(holders.get(i), referrer, start));
    }
    return new DemoProgramme(file, roster);
  }

  /** Entries that are stored already change nothing. */
  public void enrol(ClickHouseLogin writer) {
    try (Client clickHouse = writer.connect()) {
      new RosterBook(clickHouse, NAME).add(roster);
    }
  }

  private static List<String> largestFirst(Ledger ledger, String token) {
    return requireNonNull(ledger.balances().get(token)).entrySet().stream()
        .sorted(
            Map.Entry.<String, BigInteger>comparingByValue()
                .reversed()
                .thenComparing(Map.Entry.comparingByKey()))
        .map(Map.Entry::getKey)
        .limit(REFERRED)
        .toList();
  }
}
