package io.chaintally.app.recorded;

import static io.chaintally.app.recorded.Answers.word;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.hash.Hashing;
import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.Json;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Blocks far beyond the default limits of Kafka and ClickHouse go through the whole pipeline. */
class LargeBlocksTest {
  private static final long TIME = 1_700_000_000;
  private static final int IDS = 5_000;
  private static final String ITEMS = "0x" + "11".repeat(20);
  private static final String HOLDER = "0x%040x".formatted(7);
  private static final Answers GENESIS = Answers.around(word(100), TIME, Json.array());

  @Test
  void twentyMegabytesOfCallDataArriveIntact() throws Exception {
    // Random, so that compression does not shrink it.
    byte[] input = new byte[20 << 20];
    new Random(1).nextBytes(input);
    Answers large = Answers.withLogs(word(101), TIME, List.of()).after(GENESIS);
    ((ObjectNode) large.transactions().get(0)).put("input", "0x" + HexFormat.of().formatHex(input));

    try (StandInNode node = new StandInNode(1337, List.of(GENESIS, large));
        Indexer indexer = node.startIndexer()) {
      node.awaitHead(indexer);

      assertThat(
              indexer.sql(
                  "SELECT lower(hex(SHA256(unhex(substring(input, 3))))) FROM transactions"))
          .containsExactly(List.of(Hashing.sha256().hashBytes(input).toString()));
    }
  }

  @Test
  void batchOfThousandsOfIdsIsIndexedAndRetracted() throws Exception {
    Answers batch = mintingEachIdItsOwnNumber().after(GENESIS);
    Answers replacement = Answers.around(word(102), TIME, Json.array()).after(GENESIS);

    try (StandInNode node = new StandInNode(1337, List.of(GENESIS, batch))) {
      // No code at block 0 makes the token new, and so its balances known.
      node.on("eth_getCode", call -> call.param(1).asText().equals("0x0") ? "0x" : "0x00");
      try (Indexer indexer = node.startIndexer()) {
        node.awaitHead(indexer);
        assertThat(indexer.sql("SELECT token, address, balance FROM balances ORDER BY balance"))
            .isEqualTo(
                IntStream.rangeClosed(1, IDS)
                    .mapToObj(id -> List.of(ITEMS + ":" + id, HOLDER, Integer.toString(id)))
                    .toList());
        assertRowsOfItems(indexer, IDS);

        node.serve(List.of(GENESIS, replacement));
        node.awaitHead(indexer);
        assertRowsOfItems(indexer, 0);
      }
    }
  }

  private static void assertRowsOfItems(Indexer indexer, int rows) {
    for (String view :
        List.of(
            "balances",
            "address_balances",
            "balance_changes",
            "transfers",
            "tokens",
            "token_days")) {
      assertThat(indexer.sql("SELECT count() FROM %s WHERE token != 'native'".formatted(view)))
          .as(view)
          .containsExactly(List.of(Integer.toString(rows)));
    }
  }

  private static Answers mintingEachIdItsOwnNumber() {
    String array =
        IntStream.concat(IntStream.of(IDS), IntStream.rangeClosed(1, IDS))
            .mapToObj("%064x"::formatted)
            .collect(joining());
    String data = "0x%064x%064x%s%s".formatted(64, 64 + array.length() / 2, array, array);
    return Answers.withLogs(
        word(101),
        TIME,
        List.of(Answers.log(ITEMS, data, Answers.TRANSFER_BATCH, word(7), word(0), word(7))));
  }
}
