package io.chaintally.ingest.bitcoin;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.rpc.MixedClient;
import io.chaintally.ingest.rpc.Provider;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells which chain one provider serves, and whether it has what indexing will ask for. */
public final class BitcoinProbe implements NodeProbe {
  static final String WITHOUT_SPENT_OUTPUTS =
      "Where a block spends an output from before the start, its changes of balance and that fee are null."
          + " To know them, index from block 0, or use Bitcoin Core 23 or later, -txindex or Esplora.";

  private static final int BLOCKS_TO_TRY = 20;

  private final Provider provider;
  private @Nullable Nodes node;
  private long head;

  public BitcoinProbe(Provider provider) {
    this.provider = provider;
  }

  @Override
  public Contact contact() {
    Nodes opened = Nodes.connect(List.of(provider), null);
    node = opened;
    Map<String, String> identity = opened.client().identities().adopt(Map.of());
    Stopwatch clock = Stopwatch.createStarted();
    String best = opened.bestHash();
    Duration latency = clock.elapsed();
    head = opened.header(best).height();
    String kind =
        opened.client().speaks(MixedClient.Protocol.REST)
            ? "An Esplora server"
            : ("A node " + opened.program()).strip();
    String chain =
        Recognition.recognise(opened, identity)
            .map(known -> known.coin().coin().name())
            .orElse("a chain that is not recognised");
    return new Contact(identity, kind + " of " + chain, head, latency, false);
  }

  @Override
  public List<Finding> abilities(long start, long next) {
    Nodes opened = requireNonNull(node);
    long first = Math.min(next, head);
    opened.blocks(first, 1);
    Finding blocks =
        Finding.ok("blocks", "It has block %d, which passes its checks.".formatted(first));
    if (start <= 1) {
      return List.of(blocks);
    }
    return List.of(
        blocks,
        Finding.warn(
            "balances",
            "A start at block %d gives transactions and changes, and no balance. Leave out --from for those."
                .formatted(start)),
        spentOutputs(opened, first));
  }

  @Override
  public void close() {
    if (node != null) {
      node.client().close();
    }
  }

  private Finding spentOutputs(Nodes opened, long first) {
    String subject = "spent outputs";
    SpentOutputs spent = new SpentOutputs(opened.client());
    for (long height = first; height <= Math.min(head, first + BLOCKS_TO_TRY); height++) {
      SpentOutputs.Found found = spent.of(opened.blocks(height, 1).get(0), height);
      if (!found.isWhole()) {
        return Finding.warn(subject, "It does not give them. " + WITHOUT_SPENT_OUTPUTS);
      } else if (found.way() != null) {
        return Finding.ok(subject, "It gives them through " + found.way() + ".");
      }
    }
    return Finding.warn(subject, "Not tried: the first blocks spend nothing.");
  }
}
