package io.chaintally.wallet.bitcoin;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.bitcoin.RawTransaction;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.wallet.ledger.Block;
import io.chaintally.wallet.ledger.History;
import io.chaintally.wallet.ledger.Posting;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.bitcoinj.base.Sha256Hash;
import org.bitcoinj.core.TransactionInput;
import org.bitcoinj.core.TransactionOutPoint;
import org.bitcoinj.core.TransactionOutput;
import org.jspecify.annotations.Nullable;

/**
 * Version 1.4 of the Electrum protocol. It has only raw transactions, so an input's amount comes
 * from the transaction that it spends.
 */
final class Electrum implements Protocol {
  private static final int HEADER_BYTES = 80;
  private static final int TIME_OFFSET = 68;
  private static final int KEPT_INPUTS_AND_OUTPUTS = 200_000;
  private static final Pattern UNKNOWN =
      Pattern.compile("(?i)no such|not found|missing transaction");

  private final Chain chain;
  private final ElectrumLine line;
  private final Cache<String, RawTransaction> raw =
      Caffeine.newBuilder()
          .maximumWeight(KEPT_INPUTS_AND_OUTPUTS)
          .<String, RawTransaction>weigher(
              (hash, one) -> one.inputs().size() + one.outputs().size())
          .build();

  Electrum(Chain chain, Endpoint endpoint) {
    this.chain = chain;
    line = new ElectrumLine(endpoint);
  }

  @Override
  public long height(Supplier<Priority> priority) {
    return Fields.number(line.call("blockchain.headers.subscribe"), "height");
  }

  @Override
  public Block block(long height, Supplier<Priority> priority) {
    byte[] header = Fields.bytes(line.call("blockchain.block.header", height), "header");
    Fields.check(header.length >= HEADER_BYTES, "header");
    return new Block(
        height,
        Sha256Hash.wrapReversed(Sha256Hash.hashTwice(header, 0, HEADER_BYTES)).toString(),
        Integer.toUnsignedLong(
            ByteBuffer.wrap(header).order(ByteOrder.LITTLE_ENDIAN).getInt(TIME_OFFSET)));
  }

  @Override
  public Listed history(String address, History known, Supplier<Priority> priority) {
    byte[] script = chain.script(address);
    Map<String, Long> heights = confirmed(script);
    History.requireShort(address, heights.size());
    BigInteger balance =
        Fields.amount(line.call("blockchain.scripthash.get_balance", hashOf(script)), "confirmed");
    List<Posting> postings = new ArrayList<>(known.postings());
    List<Transaction> seen = new ArrayList<>();
    Map<Long, Block> blocks = new HashMap<>();
    Maps.filterValues(heights, height -> height > known.settled())
        .forEach(
            (hash, height) -> {
              long time = blocks.computeIfAbsent(height, at -> block(at, priority)).time();
              // With all its inputs, so that the balance shows a payment that the list left out.
              Spend spend = spend(hash);
              postings.add(chain.posting(hash, height, time, spend.changeOf(script)));
              seen.add(spend.transaction(height, time));
            });
    return new Listed(postings, heights.size(), balance, seen);
  }

  @Override
  public Optional<Transaction> transaction(
      String hash, @Nullable Long height, Supplier<Priority> priority) {
    RawTransaction whole;
    try {
      whole = raw(hash);
    } catch (ElectrumLine.Refusal e) {
      if (UNKNOWN.matcher(String.valueOf(e.getMessage())).find()) {
        return Optional.empty();
      }
      throw e;
    }
    Long at = height != null ? height : heightOf(hash, whole);
    Long time = at == null ? null : block(at, priority).time();
    return Optional.of(spend(hash).transaction(at, time));
  }

  @Override
  public void close() {
    line.close();
  }

  /** Only a history has heights. A server refuses those of the busiest addresses. */
  private @Nullable Long heightOf(String hash, RawTransaction whole) {
    NodeException refusal = new NodeException("has no history with " + hash);
    Iterable<TransactionOutput> touched =
        Iterables.concat(whole.outputs(), Iterables.transform(spends(whole), this::spent));
    for (TransactionOutput output : touched) {
      if (chain.owners().of(output.getScriptBytes()) != null) {
        try {
          return confirmed(chain.owners().scriptIn(output.getScriptBytes())).get(hash);
        } catch (ElectrumLine.Refusal e) {
          refusal = e;
        }
      }
    }
    throw refusal;
  }

  /** Heights by hash. Those in the mempool have 0 or -1. */
  private Map<String, Long> confirmed(byte[] script) {
    Map<String, Long> heights = new LinkedHashMap<>();
    for (JsonNode entry :
        Fields.list(line.call("blockchain.scripthash.get_history", hashOf(script)), "history")) {
      if (Fields.number(entry, "height") > 0) {
        heights.put(Fields.hash(entry, "tx_hash"), Fields.number(entry, "height"));
      }
    }
    return heights;
  }

  private Spend spend(String hash) {
    RawTransaction whole = raw(hash);
    Spend spend = new Spend(chain, hash);
    for (TransactionOutPoint point : spends(whole)) {

      TransactionOutput spent = spent(point);
      spend.input(spent.getScriptBytes(), BigInteger.valueOf(spent.getValue().value));
    }
    whole
        .outputs()
        .forEach(
            one -> spend.output(one.getScriptBytes(), BigInteger.valueOf(one.getValue().value)));
    return spend;
  }

  private static List<TransactionOutPoint> spends(RawTransaction whole) {
    return whole.inputs().stream()
        .filter(one -> !one.isCoinBase())
        .map(TransactionInput::getOutpoint)
        .toList();
  }

  private TransactionOutput spent(TransactionOutPoint point) {
    List<TransactionOutput> outputs = raw(point.hash().toString()).outputs();
    Fields.check(point.index() < outputs.size(), "output " + point);
    return outputs.get((int) point.index());
  }

  private RawTransaction raw(String hash) {
    return raw.get(
        hash,
        any -> {
          byte[] bytes = Fields.bytes(line.call("blockchain.transaction.get", hash), "transaction");
          RawTransaction read;
          try {
            read = RawTransaction.read(ByteBuffer.wrap(bytes));
          } catch (RuntimeException malformed) {
            throw new NodeException("sent no valid transaction " + hash, malformed);
          }
          Fields.check(read.id().toString().equals(hash), "transaction " + hash);
          return read;
        });
  }

  private static String hashOf(byte[] script) {
    return Sha256Hash.wrapReversed(Sha256Hash.hash(script)).toString();
  }
}
