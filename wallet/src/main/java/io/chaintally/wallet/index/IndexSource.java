package io.chaintally.wallet.index;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.chaintally.chains.ChainFormat;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Asset;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.Head;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Holding;
import io.chaintally.wallet.ledger.Source;
import io.chaintally.wallet.ledger.Transaction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Any indexed network. It goes by what the status lists, and never by the chain's family. */
public final class IndexSource implements Source {
  private static final Pattern LIKE_A_HASH = Pattern.compile("(?i)(0x)?[0-9a-f]{64}|[A-Z2-7]{52}");

  private final IndexApi api;
  private final Supplier<Coverage> coverage;

  /** It is for one command: the index's status is read once. */
  public IndexSource(IndexApi api) {
    this.api = api;
    coverage = Suppliers.memoize(() -> Coverage.of(api));
  }

  @Override
  public boolean isCurrent(Instant asked) {
    return api.isUnchangedSince(asked);
  }

  @Override
  public Optional<Subject> identify(String text) {
    for (JsonNode result : api.get(Map.of("q", text), "search").path("data")) {
      String type = result.path("type").asText();
      if (type.equals("address") || type.equals("transaction")) {
        return Optional.of(new Subject(result.path("id").asText(), type.equals("address")));
      }
    }
    // Without transactions the search has no hashes, but transfers do.
    return coverage.get().has("transactions") || !LIKE_A_HASH.matcher(text).matches()
        ? Optional.empty()
        : transfersOf(text).stream()
            .findFirst()
            .map(row -> new Subject(row.path("transaction").asText(), false));
  }

  @Override
  public Head head() {
    return coverage.get().head();
  }

  @Override
  public Optional<Block> block(long height) {
    JsonNode status = coverage.get().status();
    if (height > status.path("indexedHeight").asLong()
        || height < status.path("startHeight").asLong()) {
      return Optional.empty();
    }
    return Optional.ofNullable(
            api.get(Map.of("last", height, "limit", 1), "blocks").path("data").get(0))
        .map(row -> new Block(Answers.height(row), row.path("hash").asText(), Answers.time(row)));
  }

  @Override
  public Fetched history(String address, History known, Head head, Block top, Priority priority) {
    long first =
        Math.max(known.settled() + 1, coverage.get().status().path("startHeight").asLong());
    History history =
        new IndexedHistory(api, coverage.get(), address, first, head.height())
            .after(known, head.settled());
    requireStill(top);
    return new Fetched(history, List.of());
  }

  @Override
  public Optional<Transaction> transaction(String hash, @Nullable Long height, Priority priority) {
    if (height == null && identify(hash).filter(found -> !found.isAddress()).isEmpty()) {
      return Optional.empty();
    }
    List<JsonNode> transfers = transfersOf(hash);
    ObjectNode row =
        coverage.get().has("transactions")
            ? (ObjectNode) api.data("transactions", hash)
            : transfers.get(0).<ObjectNode>deepCopy().retain("height", "time").put("hash", hash);
    if (height == null && row.path("voided").asBoolean()) {
      row.remove("inputs");
      return Optional.of(coverage.get().transaction(row, List.of()));
    }
    // A hash can stand in several blocks.
    long at = requireNonNullElse(height, Answers.height(row));
    List<JsonNode> own = transfers.stream().filter(one -> Answers.height(one) == at).toList();
    own.stream().findFirst().ifPresent(one -> row.put("height", at).set("time", one.get("time")));
    return Optional.of(coverage.get().transaction(row, Lists.transform(own, coverage.get()::move)));
  }

  @Override
  public Asset asset(String text) {
    return Answers.asset(api.data("tokens", text), "id");
  }

  @Override
  public boolean isUnreliable(String token) {
    return hasDoubts(api.data("tokens", token));
  }

  @Override
  public Optional<Asset> onlyAsset() {
    return Optional.empty();
  }

  @Override
  public List<Holding> holdings(String address, Block top) {
    List<JsonNode> rows = api.all(Map.of("at", top.height()), "addresses", address, "balances");
    requireStill(top);
    return rows.stream()
        .filter(
            row ->
                coverage.get().has("transactions")
                    || !row.path("token").asText().equals(ChainFormat.NATIVE))
        .map(
            row ->
                new Holding(
                    Answers.asset(row, "token"),
                    Answers.amount(row, "balance"),
                    hasDoubts(row),
                    note(row)))
        .toList();
  }

  private static boolean hasDoubts(JsonNode row) {
    return row.path("coverage").asText().equals("unreliable");
  }

  private static @Nullable String note(JsonNode balance) {
    if (hasDoubts(balance) && balance.hasNonNull("balance")) {
      return "Unreliable: this token's balances change without transfers.";
    }
    if (!balance.path("pendingRewards").asText("0").equals("0")) {
      return "Without pending rewards.";
    }
    return Answers.text(balance, "reason");
  }

  private List<JsonNode> transfersOf(String hash) {
    return api.all(Map.of(), "transactions", hash, "transfers");
  }

  /** Lists are read one after the other, so a reorganisation could mix two branches. */
  private void requireStill(Block top) {
    if (coverage.get().status().path("finalHeight").asLong(-1) < top.height()
        && !block(top.height()).equals(Optional.of(top))) {
      throw new Failure("A reorganisation replaced block " + top.height(), "Ask again");
    }
  }
}
