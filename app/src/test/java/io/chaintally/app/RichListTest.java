package io.chaintally.app;

import static io.chaintally.app.testing.Expected.row;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.app.embedded.EmbeddedClickHouse.User;
import io.chaintally.app.testing.Expected;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.ChainConfig;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.EvmNode;
import io.chaintally.simnode.evm.TokenKind;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class RichListTest {
  private static final String TOKEN = "0x" + "77".repeat(20);
  private static final String FOREVER = "18446744073709551615";
  private static final int BLOCKS = 6;
  private static final int HOLDERS = 45_000;

  private record Version(BigInteger balance, long since) {}

  @Example
  void everyPastListIsTheLedgersAfterForksAndAPurge() throws Exception {
    EvmChain chain = new EvmChain(ChainConfig.small(61));
    chain.mine(12);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).genesis(chain.genesisJson()).start()) {
      for (int depth : List.of(0, 3, 6, 1, 4)) {
        chain.reorganise(depth, depth + 3);
        indexer.awaitBlock(chain.height(), chain.head().hash());
      }
      indexer.sql("OPTIMIZE TABLE _ranks FINAL", User.SINK);
      indexer.sql(
          "ALTER TABLE _ranks DELETE WHERE opened AND until < 30 SETTINGS mutations_sync = 2",
          User.SINK);

      for (String token :
          List.of("native", chain.head().tokens(TokenKind.ERC20).get(0).address())) {
        for (long height = 0; height <= chain.height(); height++) {
          assertThat(
                  holders(
                      indexer.get("/tokens/%s/holders?limit=1000&at=%d".formatted(token, height))))
              .as("%s at %d", token, height)
              .isEqualTo(ranked(Expected.richList(chain.at(height), token)));
        }
      }
    }
  }

  /** The rows are made here, since only a list of tens of thousands is read by counting. */
  @Property(seed = "7", tries = 2, shrinking = ShrinkingMode.OFF)
  void anyPageOfALongListIsThatOfAPlainSortedOne(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    EvmChain chain = new EvmChain(ChainConfig.small(62));
    chain.mine(BLOCKS);
    try (EvmNode node = EvmNode.start(chain);
        Indexer indexer = Indexer.of(node.url()).start()) {
      indexer.awaitBlock(BLOCKS, chain.head().hash());
      List<List<List<String>>> lists = store(indexer, random);

      for (int page = 0; page < 14; page++) {
        int height = BLOCKS - page % BLOCKS;
        boolean ascending = random.nextBoolean();
        List<List<String>> all = ascending ? Lists.reverse(lists.get(height)) : lists.get(height);
        int from = page % 4 == 0 ? 0 : random.nextInt(all.size());
        int limit = 1 + random.nextInt(300);
        String path = "/tokens/%s/holders?limit=%d".formatted(TOKEN, limit);
        JsonNode answer =
            indexer.get(
                path
                    + "&at=%d&from=%d&sort=%s".formatted(height, from, ascending ? "asc" : "desc"));

        assertThat(holders(answer)).isEqualTo(slice(all, from, from + limit));
        assertThat(follow(indexer, path, answer.get("next")))
            .isEqualTo(slice(all, from + limit, from + 2 * limit));
        assertThat(follow(indexer, path, answer.get("previous")))
            .isEqualTo(slice(all, from - limit, from));
      }
      List<BigInteger> past = Lists.transform(lists.get(2), each -> new BigInteger(each.get(2)));
      JsonNode spread = indexer.get("/tokens/%s/distribution?at=2".formatted(TOKEN)).get("data");
      assertThat(spread.at("/top/2/balance").asText()).isEqualTo(sum(past.stream().limit(1000)));
      assertThat(sum(spread.get("bands").findValuesAsText("balance").stream().map(BigInteger::new)))
          .isEqualTo(sum(past.stream()));
    }
  }

  /**
   * Stores a batch for each block, and returns the list after each. There are long ties, unknown
   * balances, repeated changes, a merge and a purge on the way, and a last batch without a commit.
   */
  private static List<List<List<String>>> store(Indexer indexer, Random random) {
    List<Long> frames = new ArrayList<>();
    indexer
        .sql("SELECT sequence FROM _blocks ORDER BY height")
        .forEach(row -> frames.add(Long.valueOf(row.get(0))));
    frames.add(1_000_000L);
    Map<String, Version> held = new HashMap<>();
    List<List<List<String>>> lists = new ArrayList<>(List.of(List.of()));
    indexer.sql("SYSTEM STOP MERGES _changes", User.SINK);
    for (int height = 1; height <= BLOCKS + 1; height++) {
      long frame = frames.get(height);
      List<String> changes = new ArrayList<>();
      List<String> versions = new ArrayList<>();
      double share = height == 1 ? 0.9 : List.of(0.01, 0.3, 0.8).get(random.nextInt(3));
      for (int holder = 0; holder < HOLDERS; holder++) {
        if (random.nextDouble() < share) {
          String address = "0x%040x".formatted(holder * 2_654_435_761L % 1_000_003);
          Version now = new Version(amount(random), frame);
          Version old = held.put(address, now);
          changes.add(cells(height, frame, TOKEN, address, change(old, now)));
          versions.add(cells(frame, FOREVER, true, TOKEN, address, now.balance()));
          if (old != null) {
            versions.add(cells(old.since(), frame, false, TOKEN, address, old.balance()));
          }
        }
      }
      for (int copy = 0; copy <= height % 2; copy++) {
        insert(
            indexer,
            "_changes (height, sequence, token, address, delta_sign, delta_size, balance, replaces, last_known)",
            changes);
      }
      insert(indexer, "_holdings (since, until, opened, token, address, balance)", versions);
      if (height == 3) {
        indexer.sql("OPTIMIZE TABLE _ranks FINAL", User.SINK);
        indexer.sql(
            "ALTER TABLE _ranks DELETE WHERE opened AND until < %d SETTINGS mutations_sync = 2"
                .formatted(frame),
            User.SINK);
        indexer.sql("SYSTEM STOP MERGES _ranks", User.SINK);
      }
      lists.add(sorted(held));
      insert(
          indexer,
          "_token_history (height, sequence, token, known_holders)",
          List.of(cells(height, frame, TOKEN, lists.get(height).size())));
    }
    insert(
        indexer,
        "_tokens (since, until, opened, token, has_balances, coverage, known_holders)",
        List.of(
            cells(
                frames.get(BLOCKS),
                FOREVER,
                true,
                TOKEN,
                true,
                "unreliable",
                lists.get(BLOCKS).size())));
    return lists;
  }

  private static String sum(Stream<BigInteger> amounts) {
    return amounts.reduce(BigInteger.ZERO, BigInteger::add).toString();
  }

  /** Null stands for a balance that is not known. */
  private static BigInteger amount(Random random) {
    return switch (random.nextInt(12)) {
      case 0 -> null;
      case 1 -> BigInteger.ZERO;
      case 2, 3, 4, 5, 6 -> BigInteger.valueOf(1_000);
      case 7 -> BigInteger.TWO.pow(256).subtract(BigInteger.valueOf(1 + random.nextInt(2)));
      default -> new BigInteger(1 + random.nextInt(256), random);
    };
  }

  private static String change(Version old, Version now) {
    BigInteger before = old == null ? null : old.balance();
    if (before == null || before.signum() == 0) {
      return cells(1, now.balance(), now.balance(), 0, 0);
    } else if (now.balance() == null) {
      return cells(-1, null, null, old.since(), before);
    }
    BigInteger delta = now.balance().subtract(before);
    return cells(delta.signum(), delta.abs(), now.balance(), old.since(), 0);
  }

  private static List<List<String>> sorted(Map<String, Version> held) {
    Function<String, BigInteger> balance = address -> held.get(address).balance();
    return ranked(
        held.keySet().stream()
            .filter(
                address -> balance.apply(address) != null && balance.apply(address).signum() > 0)
            .sorted(
                Comparator.comparing(balance).reversed().thenComparing(Comparator.naturalOrder()))
            .map(address -> row(address, balance.apply(address)))
            .toList());
  }

  private static List<List<String>> ranked(List<List<String>> holders) {
    List<List<String>> ranked = new ArrayList<>();
    holders.forEach(each -> ranked.add(row(ranked.size() + 1, each.get(0), each.get(1))));
    return ranked;
  }

  private static String cells(Object... values) {
    return Arrays.stream(values)
        .map(value -> value == null ? "\\N" : value.toString())
        .collect(Collectors.joining("\t"));
  }

  private static void insert(Indexer indexer, String table, List<String> lines) {
    indexer.sql(
        "INSERT INTO %s SETTINGS async_insert = 0, deduplicate_insert = 'disable' FORMAT TSV\n%s\n"
            .formatted(table, String.join("\n", lines)),
        User.SINK);
  }

  private static List<List<String>> follow(Indexer indexer, String path, JsonNode cursor) {
    return cursor.isNull() ? List.of() : holders(indexer.get(path + "&cursor=" + cursor.asText()));
  }

  private static List<List<String>> slice(List<List<String>> all, int from, int to) {
    return all.subList(Math.max(0, Math.min(from, all.size())), Math.min(to, all.size()));
  }

  private static List<List<String>> holders(JsonNode answer) {
    return answer
        .get("data")
        .valueStream()
        .map(
            each ->
                row(each.get("rank"), each.get("address").asText(), each.get("balance").asText()))
        .toList();
  }
}
