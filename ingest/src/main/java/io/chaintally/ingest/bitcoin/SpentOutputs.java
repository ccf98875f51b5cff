package io.chaintally.ingest.bitcoin;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.MixedClient;
import io.chaintally.ingest.rpc.Query;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.ingest.rpc.RpcError;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bitcoinj.core.TransactionInput;
import org.bitcoinj.core.TransactionOutPoint;
import org.bitcoinj.core.TransactionOutput;
import org.jspecify.annotations.Nullable;

/**
 * Asks the nodes for the outputs that a block spends, in the cheapest way that one of them offers.
 */
final class SpentOutputs {
  private static final int PAGE = 25;

  /** Errors that say nothing of what a node keeps: it is starting, or has an internal one. */
  private static final ImmutableSet<Integer> PASSING = ImmutableSet.of(-28, -32603);

  record Place(String transaction, long index) {
    static Place of(TransactionInput input) {
      TransactionOutPoint point = input.getOutpoint();
      return new Place(point.hash().toString(), point.index());
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Outputs are never compared.
  record Output(byte[] script, BigInteger amount) {
    static Output of(TransactionOutput output) {
      return new Output(output.getScriptBytes(), BigInteger.valueOf(output.getValue().value));
    }
  }

  /**
   * What was found.
   *
   * @param way how, for people. Null if the block spends nothing older, or some outputs are missing
   */
  record Found(Map<Place, Output> outputs, boolean isWhole, @Nullable String way) {}

  private final MixedClient client;
  private volatile boolean wereSupplied;

  SpentOutputs(MixedClient client) {
    this.client = client;
  }

  /** It throws rather than leave out what a node that is down is known to have. */
  Found of(RawBlock block, long height) {
    Search search = new Search(block, height);
    String way = search.missing().isEmpty() ? null : search.run();
    return new Found(search.found, search.missing().isEmpty(), way);
  }

  /** One block's search. */
  private final class Search {
    private final RawBlock block;
    private final long height;
    private final Map<Place, Output> found = new HashMap<>();
    private final List<RawTransaction> spenders;
    private @Nullable NodeException trouble;

    Search(RawBlock block, long height) {
      this.block = block;
      this.height = height;
      spenders = block.transactions().subList(1, block.transactions().size());
      block.transactions().forEach(transaction -> found.putAll(outputsOf(transaction)));
    }

    @Nullable String run() {
      ImmutableMap<String, Runnable> ways =
          ImmutableMap.of(
              "getblock at verbosity 3", this::fromUndoData,
              "getrawtransaction", this::fromTransactions,
              "Esplora's pages of transactions", this::fromPages);
      for (Map.Entry<String, Runnable> way : ways.entrySet()) {
        try {
          way.getValue().run();
        } catch (RefusedException notOnItsList) {
          continue;
        } catch (NodeException e) {
          trouble = e;
        }
        if (missing().isEmpty()) {
          wereSupplied = true;
          return way.getKey();
        }
      }
      if (trouble != null) {
        throw trouble;
      }
      return null;
    }

    List<Place> missing() {
      return spenders.stream()
          .flatMap(transaction -> transaction.inputs().stream())
          .map(Place::of)
          .filter(place -> !found.containsKey(place))
          .toList();
    }

    /** An older node takes the 3 without complaint, and leaves the outputs out. */
    private void fromUndoData() {
      take(
          new Query<Map<Place, Output>>("spent outputs with getblock", 1)
              .rpc(i -> Call.of("getblock", block.hash(), 3), SpentOutputs::readBlock)
              .unless(Map::isEmpty)
              .check((i, given) -> check(given, given.isEmpty() ? List.of() : spenders)));
    }

    /** One is asked for first, since a node without -txindex has none. */
    private void fromTransactions() {
      List<String> ids = missing().stream().map(Place::transaction).distinct().toList();
      if (take(transactions(ids.subList(0, 1)))) {
        take(transactions(ids.subList(1, ids.size())));
      }
    }

    private Query<Map<Place, Output>> transactions(List<String> ids) {
      return new Query<Map<Place, Output>>("getrawtransaction", ids.size())
          .rpc(i -> Call.of("getrawtransaction", ids.get(i)), SpentOutputs::readTransaction)
          .check(
              (i, given) -> {
                if (!given.containsKey(new Place(ids.get(i), 0))) {
                  throw new NodeException("the node's transaction does not have its id");
                }
              });
    }

    private void fromPages() {
      List<List<RawTransaction>> pages = Lists.partition(block.transactions(), PAGE);
      take(
          new Query<Map<Place, Output>>("pages of transactions", pages.size())
              .rest(
                  i -> "/block/%s/txs/%d".formatted(block.hash(), i * PAGE), SpentOutputs::readPage)
              .check(
                  (i, given) ->
                      check(given, pages.get(i).subList(i == 0 ? 1 : 0, pages.get(i).size()))));
    }

    /** Returns whether every request was answered. */
    @CanIgnoreReturnValue
    private boolean take(Query<Map<Place, Output>> query) {
      boolean all = true;
      for (Answer<Map<Place, Output>> answer : client.ask(query.reaching(height))) {
        Map<Place, Output> given = answer.result();
        RpcError error = answer.error();
        if (given != null) {
          given.forEach(found::putIfAbsent);
        } else if (error == null
            || PASSING.contains(error.code())
            || (wereSupplied && !answer.unanimous())) {
          trouble =
              new NodeException(
                  "no node gives the outputs that block %d spends just now".formatted(height));
        }
        all &= given != null;
      }
      return all;
    }
  }

  /**
   * No hash covers these outputs, so all that can be checked is that they pay for what is spent.
   */
  private static void check(Map<Place, Output> given, List<RawTransaction> spenders) {
    for (RawTransaction transaction : spenders) {
      BigInteger fee = BigInteger.ZERO;
      for (TransactionInput input : transaction.inputs()) {
        Output spent = given.get(Place.of(input));
        if (spent == null) {
          throw new NodeException(
              "the node left out an output that %s spends".formatted(transaction.id()));
        }
        fee = fee.add(spent.amount());
      }
      for (TransactionOutput output : transaction.outputs()) {
        fee = fee.subtract(Output.of(output).amount());
      }
      if (fee.signum() < 0) {
        throw new NodeException(
            "by the node's word, %s spends more than it has".formatted(transaction.id()));
      }
    }
  }

  /** One transaction at a time, since the whole is ten times the size of the block. */
  private static Map<Place, Output> readBlock(JsonParser json) throws IOException {
    Map<Place, Output> outputs = new HashMap<>();
    if (!json.isExpectedStartObjectToken()) {
      json.skipChildren();
      return outputs;
    }
    for (String field; (field = json.nextFieldName()) != null; ) {
      if (json.nextToken() != JsonToken.START_ARRAY || !field.equals("tx")) {
        json.skipChildren();
        continue;
      }
      while (json.nextToken() != JsonToken.END_ARRAY) {
        for (JsonNode input : Replies.tree(json).path("vin")) {
          JsonNode spent = input.path("prevout");
          if (spent.isObject()) {
            outputs.put(
                placeIn(input),
                new Output(
                    Replies.hex(spent.at("/scriptPubKey/hex")),
                    Replies.coins(spent.path("value"))));
          }
        }
      }
    }
    return outputs;
  }

  private static Map<Place, Output> readTransaction(JsonParser json) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Replies.hex(json));
    try {
      return outputsOf(RawTransaction.read(bytes));
    } catch (RuntimeException e) {
      throw new NodeException("the node's transaction cannot be read", e);
    }
  }

  private static Map<Place, Output> readPage(RestReply reply) {
    Map<Place, Output> outputs = new HashMap<>();
    for (JsonNode transaction : reply.json()) {
      for (JsonNode input : transaction.path("vin")) {
        JsonNode spent = input.path("prevout");
        if (spent.isObject()) {
          BigInteger amount = Replies.baseUnits(spent.path("value"));
          outputs.put(placeIn(input), new Output(Replies.hex(spent.path("scriptpubkey")), amount));
        }
      }
    }
    return outputs;
  }

  private static Place placeIn(JsonNode input) {
    return new Place(input.path("txid").asText(), Replies.whole(input.path("vout")));
  }

  private static Map<Place, Output> outputsOf(RawTransaction transaction) {
    String id = transaction.id().toString();
    Map<Place, Output> outputs = new HashMap<>();
    transaction
        .outputs()
        .forEach(output -> outputs.put(new Place(id, outputs.size()), Output.of(output)));
    return outputs;
  }
}
