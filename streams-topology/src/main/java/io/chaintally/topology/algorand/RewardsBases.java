package io.chaintally.topology.algorand;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.chaintally.avro.AlgorandAccount;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.avro.RewardsBase;
import io.chaintally.chains.algorand.AlgorandFormat;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import java.util.List;

/** Reports an account's rewards base when it changes, which it can do while its balance stays. */
final class RewardsBases {
  private static final String BASE = "r";
  private static final int NOT_PARTICIPATING = 2;
  private static final long EARNS_NONE = -1;

  private RewardsBases() {}

  static void apply(AlgorandRound round, BlockDecoder.Memory memory, DecodedBlock into) {
    for (AlgorandAccount account :
        Iterables.concat(requireNonNullElse(round.getSeed(), List.of()), round.getAccounts())) {
      long base = account.getStatus() == NOT_PARTICIPATING ? EARNS_NONE : account.getRewardsBase();
      String address = AlgorandFormat.address(account.getAddress());
      byte[] stored = memory.get(BASE + address);
      // An account with no record has the base 0.
      if (base != (stored == null ? 0 : Longs.fromByteArray(stored))) {
        memory.put(BASE + address, Longs.toByteArray(base));
        into.add(new RewardsBase(address, base == EARNS_NONE ? null : base));
      }
    }
  }
}
