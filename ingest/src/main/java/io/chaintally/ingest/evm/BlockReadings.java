package io.chaintally.ingest.evm;

import static io.chaintally.chains.evm.EvmFormat.ZERO_ADDRESS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Lists;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.chaintally.avro.EvmBlock;
import io.chaintally.avro.EvmContract;
import io.chaintally.avro.EvmNativeBalances;
import io.chaintally.avro.EvmReading;
import io.chaintally.chains.evm.EvmAsset;
import io.chaintally.chains.evm.EvmNetwork;
import io.chaintally.chains.evm.Hex;
import io.chaintally.ingest.evm.Question.BlockId;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Adds to blocks the balances that their logs cannot tell: those of holders first seen with a token
 * older than the start, and those that move in a token known to be unreliable.
 */
final class BlockReadings {
  /** About 70 MB. A holder that is forgotten is merely read again. */
  private static final int REMEMBERED_HOLDINGS = 500_000;

  /** A spammer's airdrop must not hold up the head. The auditor's sweep reads the rest. */
  private static final int SUSPECT_HOLDINGS_PER_BLOCK = 500;

  private record Holding(EvmAsset asset, String address) {
    /** A fraction of the size of the strings, and nobody can choose a collision. */
    HashCode key() {
      return Hashing.sha256().hashUnencodedChars(asset.fullId() + address);
    }
  }

  private record Wanted(NodeBlock block, Holding holding, Question question) {}

  private final BalanceReader reader;
  private final StateHorizon horizon;
  private final Suspects suspects;

  /** The lowest height, because blocks are fetched out of order and each relies on earlier ones. */
  private final Cache<HashCode, Long> firstRead =
      Caffeine.newBuilder().maximumSize(REMEMBERED_HOLDINGS).build();

  BlockReadings(EvmNode node, Suspects suspects) {
    this.suspects = suspects;
    reader = new BalanceReader(node.rpc());
    horizon = new StateHorizon(node, reader);
  }

  /** The blocks must be in order, with their contracts and native balances. */
  void addTo(List<NodeBlock> blocks) {
    horizon.reconsider(id(blocks.get(0)));
    long oldest = horizon.oldest();
    List<Wanted> wanted = wantedIn(blocks, oldest);
    Readings readings = reader.read(Lists.transform(wanted, Wanted::question));
    if (!readings.withoutState().isEmpty()) {
      horizon.moveBeyond(
          Collections.max(readings.withoutState(), Comparator.comparingLong(BlockId::height)));
      if (horizon.oldest() > oldest) {
        // A holder may turn up again in a block that the node can answer for.
        addTo(blocks);
        return;
      }
    }
    for (NodeBlock block : blocks) {
      block.body().setReadings(new ArrayList<>());
      block
          .body()
          .setStateMissing(block.height() < oldest || readings.withoutState().contains(id(block)));
    }
    for (Wanted one : wanted) {
      BigInteger balance = readings.of(one.question());
      if (balance != null) {
        Holding holding = one.holding();
        one.block()
            .body()
            .getReadings()
            .add(
                new EvmReading(
                    holding.asset().fullId(), holding.address(), Amounts.toBytes(balance)));
        firstRead.asMap().merge(holding.key(), one.block().height(), Math::min);
      }
    }
  }

  void forgetAbove(long height) {
    firstRead.asMap().values().removeIf(readAt -> readAt > height);
  }

  private List<Wanted> wantedIn(List<NodeBlock> blocks, long oldest) {
    List<Wanted> wanted = new ArrayList<>();
    Set<Holding> seen = new HashSet<>();
    for (NodeBlock block : blocks) {
      if (block.height() < oldest) {
        continue;
      }
      int room = SUSPECT_HOLDINGS_PER_BLOCK;
      Map<String, EvmContract> contracts = contractsToRead(block);
      for (Holding holding : touched(block, contracts)) {
        String contract = holding.asset().contract();
        boolean opens =
            !isYoung(contracts.get(contract)) && seen.add(holding) && !wasRead(holding, block);
        if (opens || (suspects.isWatched(contract, block) && room-- > 0)) {
          wanted.add(
              new Wanted(
                  block, holding, Question.balance(id(block), holding.asset(), holding.address())));
        }
      }
    }
    return wanted;
  }

  /** Not at the block's own height: that is a second try at the same block, or its rival. */
  private boolean wasRead(Holding holding, NodeBlock block) {
    Long readAt = firstRead.getIfPresent(holding.key());
    return readAt != null && readAt < block.height();
  }

  private Map<String, EvmContract> contractsToRead(NodeBlock block) {
    Map<String, EvmContract> contracts = new HashMap<>();
    for (EvmContract contract : block.body().getContracts()) {
      String address = Hex.of(contract.getAddress());
      if (!isYoung(contract) || suspects.isWatched(address, block)) {
        contracts.put(address, contract);
      }
    }
    return contracts;
  }

  private static boolean isYoung(@Nullable EvmContract contract) {
    return contract != null && Boolean.TRUE.equals(contract.getCreatedSinceStart());
  }

  private static Set<Holding> touched(NodeBlock block, Map<String, EvmContract> contracts) {
    Set<Holding> holdings = new LinkedHashSet<>();
    for (String address : paidOnlyByWithdrawal(block.body())) {
      holdings.add(new Holding(EvmAsset.COIN, address));
    }
    if (contracts.isEmpty()) {
      return holdings;
    }
    block.forEachTransfer(
        contracts,
        (asset, move) -> {
          for (String address : List.of(move.from(), move.to())) {
            if (!address.equals(ZERO_ADDRESS)) {
              holdings.add(new Holding(asset, address));
            }
          }
        });
    return holdings;
  }

  /** A withdrawal is a delta, where a state diff gives the balance itself. */
  private static Set<String> paidOnlyByWithdrawal(EvmBlock block) {
    EvmNativeBalances coin = block.getNativeBalances();
    if (coin == null
        || coin.getFromGenesis()
        || !EvmNetwork.of(block.getChainId()).withdrawalsPayCoin()) {
      return Set.of();
    }
    Set<String> paid = new LinkedHashSet<>();
    block.getWithdrawals().forEach(withdrawal -> paid.add(Hex.of(withdrawal.getAddress())));
    coin.getTraced().forEach(balance -> paid.remove(Hex.of(balance.getAddress())));
    return paid;
  }

  private static BlockId id(NodeBlock block) {
    return new BlockId(block.height(), block.hash());
  }
}
