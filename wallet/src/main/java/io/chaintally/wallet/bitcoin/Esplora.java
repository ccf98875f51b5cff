package io.chaintally.wallet.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Longs;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blockstream's Esplora API, which mempool.space serves too. */
final class Esplora implements Protocol {
  private static final int REMOTE_REQUESTS_PER_SECOND = 4;
  private static final int NOT_FOUND = 404;

  private final Chain chain;
  private final RestClient rest;

  Esplora(Chain chain, Endpoint endpoint) {
    this.chain = chain;
    Integer rate = endpoint.isLocal() ? null : REMOTE_REQUESTS_PER_SECOND;
    rest = new RestClient(List.of(endpoint.provider()), rate, "", "");
  }

  @Override
  public long height(Supplier<Priority> priority) {
    Long height = Longs.tryParse(text("/blocks/tip/height", priority));
    Fields.check(height != null, "height");
    return requireNonNull(height);
  }

  @Override
  public Block block(long height, Supplier<Priority> priority) {
    String hash = text("/block-height/" + height, priority);
    Fields.check(hash.matches("[0-9a-f]{64}"), "block hash");
    return new Block(height, hash, Fields.number(json("/block/" + hash, priority), "timestamp"));
  }

  @Override
  public Listed history(String address, History known, Supplier<Priority> priority) {
    JsonNode stats = json("/address/" + address, priority).path("chain_stats");
    long count = Fields.number(stats, "tx_count");
    History.requireShort(address, count);
    byte[] script = chain.script(address);
    List<Posting> postings = new ArrayList<>(known.postings());
    List<Transaction> seen = new ArrayList<>();
    // Newest first, so the count says when the known part is reached. Page sizes differ.
    for (String after = ""; postings.size() < count; ) {
      JsonNode page =
          Fields.list(json("/address/" + address + "/txs/chain" + after, priority), "page");
      int before = postings.size();
      for (JsonNode entry : page) {
        Transaction whole = transaction(entry);
        Fields.check(whole.height() != null, "block of " + whole.hash());
        long height = requireNonNull(whole.height());
        if (height > known.settled()) {
          BigInteger change = spend(entry).changeOf(script);
          postings.add(chain.posting(whole.hash(), height, requireNonNull(whole.time()), change));
          seen.add(whole);
        }
        after = "/" + whole.hash();
      }
      if (postings.size() == before) {
        break;
      }
    }
    BigInteger balance =
        Fields.amount(stats, "funded_txo_sum").subtract(Fields.amount(stats, "spent_txo_sum"));
    return new Listed(postings, count, balance, seen);
  }

  @Override
  public Optional<Transaction> transaction(
      String hash, @Nullable Long height, Supplier<Priority> priority) {
    return rest.at(priority.get())
        .find("/tx/" + hash, NOT_FOUND, RestReply::json)
        .map(this::transaction);
  }

  @Override
  public void close() {
    rest.close();
  }

  private Transaction transaction(JsonNode entry) {
    JsonNode status = entry.path("status");
    Transaction whole =
        status.path("confirmed").asBoolean()
            ? spend(entry)
                .transaction(
                    Fields.number(status, "block_height"), Fields.number(status, "block_time"))
            : spend(entry).transaction(null, null);
    BigInteger fee = whole.fee() == null ? BigInteger.ZERO : whole.fee().amount();
    Fields.check(fee.equals(Fields.amount(entry, "fee")), "fee of " + whole.hash());
    return whole;
  }

  private Spend spend(JsonNode entry) {
    Spend spend = new Spend(chain, Fields.hash(entry, "txid"));
    for (JsonNode input : Fields.list(entry.path("vin"), "vin")) {
      if (!input.path("is_coinbase").asBoolean()) {
        JsonNode spent = input.path("prevout");
        spend.input(
            Fields.bytes(spent.path("scriptpubkey"), "script"), Fields.amount(spent, "value"));
      }
    }
    for (JsonNode output : Fields.list(entry.path("vout"), "vout")) {
      spend.output(
          Fields.bytes(output.path("scriptpubkey"), "script"), Fields.amount(output, "value"));
    }
    return spend;
  }

  private String text(String path, Supplier<Priority> priority) {
    return new String(rest.at(priority.get()).get(path).bytes(), UTF_8).strip();
  }

  private JsonNode json(String path, Supplier<Priority> priority) {
    return rest.at(priority.get()).get(path).json();
  }
}
