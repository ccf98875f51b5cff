package io.chaintally.ingest.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.chaintally.avro.Audit;
import io.chaintally.avro.CosmosBlock;
import io.chaintally.avro.CosmosDelta;
import io.chaintally.avro.CosmosToken;
import io.chaintally.avro.Doubt;
import io.chaintally.avro.Frame;
import io.chaintally.avro.Reading;
import io.chaintally.chains.Labels;
import io.chaintally.chains.cosmos.CosmosNetwork;
import io.chaintally.ingest.SourceBlock;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A block on its way to a frame: its events added up, and what the node is then asked. */
final class Draft {
  /** Keeps a frame far below the record limit. */
  private static final int READINGS_PER_FRAME = 50_000;

  final Movements movements;

  /** Failed transactions that may have paid a fee which no event shows. */
  final List<RawTransaction> silentFailures = new ArrayList<>();

  final Set<String> unsettledFees = new LinkedHashSet<>();
  final Map<String, Description> descriptions = new HashMap<>();

  private final NodeBlock block;
  private final CosmosNetwork network;
  private final CosmosBlock body = new CosmosBlock();
  private final List<Reading> ofMoved = new ArrayList<>();
  private final List<Reading> ofOthers = new ArrayList<>();
  private final List<String> completed = new ArrayList<>();

  Draft(CosmosNetwork network, NodeBlock block, BlockResults results) {
    this.block = block;
    this.network = network;
    movements = new Movements(network, block.height);
    body.setCoin(network.coin());
    body.setProposer(Labels.fromBytes(block.proposer.getBytes(UTF_8)));
    body.setBeginLogs(movements.add(results.begin).logs());
    body.setTransactions(new ArrayList<>());
    boolean showsFees = results.finalizes;
    for (int i = 0; i < results.outcomes.size(); i++) {
      BlockResults.Outcome outcome = results.outcomes.get(i);
      RawTransaction raw = block.transactions.get(i);
      body.getTransactions()
          .add(Transactions.describe(raw, outcome, movements.add(outcome.events), network.coin()));
      showsFees = showsFees || Transactions.showsFailedFees(outcome);
      if (Transactions.mayHavePaidSilently(outcome)) {
        silentFailures.add(raw);
      }
    }
    body.setEndLogs(movements.add(results.end).logs());
    body.setShowsFailedFees(showsFees);
    if (showsFees) {
      silentFailures.clear();
    }
    movements.flows.values().forEach(Flow::check);
  }

  long height() {
    return block.height;
  }

  void read(String token, String address, BigInteger balance) {
    (movements.flow(token).deltas.containsKey(address) ? ofMoved : ofOthers)
        .add(new Reading(token, address, Amounts.toBytes(balance)));
  }

  /**
   * Gives every holder of a token after this block, so that all others hold none.
   *
   * @param isFirst whether the index has no earlier block with the token, which is then complete
   */
  void readAll(String token, Map<String, BigInteger> holders, boolean isFirst) {
    Flow flow = movements.flow(token);
    holders.forEach((address, balance) -> read(token, address, balance));
    Sets.difference(flow.deltas.keySet(), holders.keySet())
        .forEach(address -> read(token, address, BigInteger.ZERO));
    if (isFirst) {
      flow.gap = "Its opening balances are being stored.";
      completed.add(token);
    }
  }

  /**
   * Readings that do not fit the block's own frame follow it, and the last completes the tokens.
   */
  SourceBlock toSourceBlock() {
    List<Doubt> doubts = new ArrayList<>();
    body.setTokens(new ArrayList<>());
    movements.flows.forEach(
        (id, flow) -> {
          body.getTokens().add(token(id, flow));
          if (flow.doubt != null) {
            doubts.add(new Doubt(id, flow.doubt));
          }
        });
    body.setUnsettledFees(List.copyOf(unsettledFees));

    List<Audit> audits = new ArrayList<>();
    Iterables.partition(Iterables.concat(ofMoved, ofOthers), READINGS_PER_FRAME)
        .forEach(part -> audits.add(new Audit(part, List.of(), List.of())));
    if (audits.isEmpty()) {
      audits.add(new Audit(List.of(), List.of(), List.of()));
    }
    audits.get(0).setDoubts(doubts);
    audits.get(audits.size() - 1).setCompleted(completed);

    Frame frame = new Frame();
    frame.setParentHash(Strings.emptyToNull(block.parentHash));
    frame.setTime(block.time.toString());
    frame.setCosmos(body);
    frame.setAudit(audits.get(0));
    return new SourceBlock(block.height, block.hash, frame, audits.subList(1, audits.size()));
  }

  private CosmosToken token(String id, Flow flow) {
    List<CosmosDelta> deltas = new ArrayList<>(flow.deltas.size());
    flow.deltas.forEach(
        (address, delta) -> deltas.add(new CosmosDelta(address, Amounts.toBytes(delta))));
    Description told = descriptions.getOrDefault(id, Description.NONE);
    boolean isContract = network.cw20().contains(id);
    return new CosmosToken(
        id, isContract, told.name(), told.symbol(), told.decimals(), gap(flow, isContract), deltas);
  }

  /** Where the opening knew every denom, one that it did not have is new. */
  private @Nullable String gap(Flow flow, boolean isContract) {
    if (flow.gap != null) {
      return flow.gap;
    } else if (isContract) {
      return "Its initial balances have no event, and the node did not list its holders at the start block or at its creation.";
    }
    return network.opening() == CosmosNetwork.Opening.TOUCHED
        ? "The node did not list its holders at the start block. That takes SDK 0.46 and that block's state, or a start at the genesis."
        : null;
  }
}
