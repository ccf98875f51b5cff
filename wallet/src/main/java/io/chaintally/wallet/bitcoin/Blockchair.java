package io.chaintally.wallet.bitcoin;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.math.BigInteger;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blockchair's dashboards. */
final class Blockchair implements Protocol {
  private static final int PAGE = 10_000;
  private static final int NOT_FOUND = 404;

  /** Without a key it allows 30 requests a minute, and blocks those who keep sending more. */
  private static final Duration FREE_INTERVAL = Duration.ofSeconds(2);

  private static final int PAID_REQUESTS_PER_SECOND = 5;

  private final Chain chain;
  private final RestClient rest;
  private final @Nullable RateLimiter freePlan;

  Blockchair(Chain chain, Endpoint endpoint) {
    this.chain = chain;
    Integer rate = endpoint.isLocal() ? null : PAID_REQUESTS_PER_SECOND;
    rest = new RestClient(List.of(endpoint.provider()), rate, "", "");
    freePlan =
        endpoint.isLocal() || endpoint.url().queryParameter("key") != null
            ? null
            : RateLimiter.of(
                "blockchair",
                RateLimiterConfig.custom()
                    .limitForPeriod(1)
                    .limitRefreshPeriod(FREE_INTERVAL)
                    .timeoutDuration(Duration.ofMinutes(1))
                    .build());
  }

  @Override
  public long height(Supplier<Priority> priority) {
    return Fields.number(ask("/stats", priority).json().path("data"), "best_block_height");
  }

  @Override
  public Block block(long height, Supplier<Priority> priority) {
    JsonNode answer = ask("/dashboards/block/" + height + "?limit=0", priority).json();

    JsonNode block = answer.path("data").findPath("block");
    Fields.check(Fields.number(block, "id") == height, "block");
    return new Block(height, Fields.hash(block, "hash"), time(block));
  }

  /** Its list has each transaction's effect, so a history takes no request for each. */
  @Override
  public Listed history(String address, History known, Supplier<Priority> priority) {
    String bare = address.substring(address.indexOf(':') + 1);
    List<Posting> postings = new ArrayList<>();
    for (long offset = 0; ; ) {
      String path = "/dashboards/address/%s?transaction_details=true&limit=%d,0&offset=%d,0";
      JsonNode data =
          ask(path.formatted(bare, PAGE, offset), priority).json().path("data").path(bare);
      long count = Fields.number(data.path("address"), "transaction_count");
      History.requireShort(address, count);
      JsonNode page = Fields.list(data.path("transactions"), "transactions");
      for (JsonNode entry : page) {
        // Its totals count the mempool, which lies above every block.
        long block = Fields.number(entry, "block_id");
        long height = block < 0 ? Long.MAX_VALUE : block;
        BigInteger change = Fields.amount(entry, "balance_change");
        postings.add(chain.posting(Fields.hash(entry, "hash"), height, time(entry), change));
      }
      offset += page.size();
      if (page.isEmpty() || offset >= count) {
        return new Listed(
            postings, count, Fields.amount(data.path("address"), "balance"), List.of());
      }
    }
  }

  @Override
  public Optional<Transaction> transaction(
      String hash, @Nullable Long height, Supplier<Priority> priority) {
    RestReply reply = ask("/dashboards/transaction/" + hash, priority);
    if (reply.status() == NOT_FOUND || !reply.json().path("data").has(hash)) {
      return Optional.empty();
    }
    JsonNode data = reply.json().path("data").path(hash);
    JsonNode summary = data.path("transaction");
    Spend spend = new Spend(chain, Fields.hash(summary, "hash"));
    data.path("inputs").forEach(one -> spend.input(script(one), Fields.amount(one, "value")));
    data.path("outputs").forEach(one -> spend.output(script(one), Fields.amount(one, "value")));
    Fields.check(
        data.path("outputs").size() == Fields.number(summary, "output_count")
            && (summary.path("is_coinbase").asBoolean()
                || data.path("inputs").size() == Fields.number(summary, "input_count")),
        "inputs and outputs of " + hash);
    long block = Fields.number(summary, "block_id");
    return Optional.of(
        block < 0 ? spend.transaction(null, null) : spend.transaction(block, time(summary)));
  }

  @Override
  public void close() {
    rest.close();
  }

  private RestReply ask(String path, Supplier<Priority> priority) {
    if (freePlan != null && !freePlan.acquirePermission()) {
      throw new NodeException("was not asked, to stay within its free plan");
    }
    return rest.at(priority.get()).get("/" + chain.blockchairPath() + path);
  }

  private static byte[] script(JsonNode output) {
    return Fields.bytes(output.path("script_hex"), "script");
  }

  private static long time(JsonNode object) {
    try {
      return LocalDateTime.parse(object.path("time").asText().replace(' ', 'T'))
          .toEpochSecond(ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      throw new NodeException("sent no valid time", e);
    }
  }
}
