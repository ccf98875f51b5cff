package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Token;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;

/** Times the rich list of the huge token. A new block before each request empties the caches. */
record ListTrial(Following chaintally, EvmChain chain, HugeToken token) {
  private static final int REPEATS = 5;
  private static final String TOKEN = "/tokens/" + HugeToken.ID;
  private static final String LIST = TOKEN + "/holders";
  private static final List<String> TABLES = List.of("_changes", "_holdings", "_ranks");

  /** With merges stopped, so that the parts stay many and the closed versions stay unpurged. */
  void run() throws Exception {
    for (String table : TABLES) {
      chaintally.write("SYSTEM STOP MERGES " + table, Map.of());
    }
    token.writeInto(chaintally);
    int now = HugeToken.BLOCKS;
    int middle = token.holders() / 2;
    measure(
        "Holder count",
        () -> TOKEN,
        answer -> answer.at("/data/holders").asInt() == token.holders());
    measure("Top 100", () -> LIST, is(token.page(now, 0)));
    measure(
        "Bottom 100",
        () -> LIST + "?sort=asc",
        is(Lists.reverse(token.page(now, token.holders() - 100))));
    measure("Second page, by cursor", () -> next(LIST), is(token.page(now, 100)));
    measure("from=" + middle, () -> LIST + "?from=" + middle, is(token.page(now, middle)));
    String deep = next(LIST + "?from=" + middle);
    measure(
        "The page after that, by a cursor some blocks old",
        () -> deep,
        is(token.page(now, middle + 100)));
    String overtaken = next(LIST + "?at=" + (now - 1));
    measure(
        "A second page, after a block that changed every whale",
        () -> overtaken,
        is(token.page(now - 1, 100)));
    for (int height : List.of(now / 4, now * 3 / 4, now - 1)) {
      measure(
          "Top 100 at height " + height, () -> LIST + "?at=" + height, is(token.page(height, 0)));
    }
    settle();
    measure("Top 100, merged and purged", () -> LIST, is(token.page(now, 0)));
    measure(
        "Top 100 at height 750, merged and purged", () -> LIST + "?at=750", is(token.page(750, 0)));
  }

  /** Purges at once, as the sink would within three minutes, and waits for the merges. */
  private void settle() throws Exception {
    for (String table : TABLES) {
      chaintally.write("SYSTEM START MERGES " + table, Map.of());
    }
    purge();
    for (int quiet = 0; quiet < 8; Thread.sleep(500)) {
      quiet =
          chaintally.write("SELECT count() FROM system.merges", Map.of()).equals("0")
              ? quiet + 1
              : 0;
    }
    purge();
    Duration before = chaintally.cpu();
    purge();
    ApiBenchmark.print(
        "A later purge of those tables", chaintally.cpu().minus(before).toMillis() + " ms of CPU");
  }

  private void purge() throws Exception {
    String position = chaintally.write("SELECT sequence FROM status", Map.of());
    for (String table : List.of("_holdings", "_ranks")) {
      chaintally.write(
          "ALTER TABLE %s DELETE WHERE opened AND until <= %s SETTINGS mutations_sync = 2"
              .formatted(table, position),
          Map.of());
    }
  }

  private String next(String path) throws Exception {
    return LIST + "?cursor=" + chaintally.get(path).required("next").asText();
  }

  private void measure(String name, Callable<String> request, Predicate<JsonNode> isRight)
      throws Exception {
    Timings timings = new Timings();
    Duration cpu = Duration.ZERO;
    for (int i = 0; i < REPEATS; i++) {
      // An empty block, whose batch adds no part to the tables that are not being merged.
      chain.mineSilentMint(Token.NATIVE, HugeToken.ID, BigInteger.ZERO);
      chaintally.awaitHeight(chain.height(), Duration.ofMillis(50));
      String path = request.call();
      Duration before = chaintally.cpu();
      JsonNode answer = timings.time(() -> chaintally.get(path));
      cpu = cpu.plus(chaintally.cpu().minus(before));
      checkState(isRight.test(answer), "%s is wrong: %s", name, answer);
    }
    ApiBenchmark.print(name, "%s; %d ms of CPU".formatted(timings, cpu.toMillis() / REPEATS));
  }

  private static Predicate<JsonNode> is(List<String> page) {
    return answer -> Answers.rows(answer, "rank", "address", "balance").equals(page);
  }
}
