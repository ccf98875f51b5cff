package io.chaintally.topology;

import io.chaintally.avro.Block;
import io.chaintally.avro.LockedBalance;
import io.chaintally.schemas.Locking;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * How much of each balance cannot be spent yet, for a decoder to keep. Locked amounts are never
 * retracted, so they are only for chains whose blocks are final at once.
 */
public final class LockedTotals {
  private record Holding(String token, String address) {}

  private static final Comparator<Holding> ORDER =
      Comparator.comparing(Holding::token).thenComparing(Holding::address);

  private final Map<Holding, BigInteger> locked = new HashMap<>();

  /** What was last listed, for those that have been touched since. */
  private final Map<Holding, BigInteger> listed = new TreeMap<>(ORDER);

  public void add(String token, String address, BigInteger delta) {
    Holding holding = new Holding(token, address);
    BigInteger before = amountOf(holding);
    BigInteger after = before.add(delta);
    listed.putIfAbsent(holding, before);
    locked.compute(holding, (key, earlier) -> after.signum() == 0 ? null : after);
  }

  /** For amounts that were restored from the store, and so are no news. */
  public void markAsListed() {
    listed.clear();
  }

  /** Lists the amounts that changed, and every so often all. To be called once for each block. */
  public void list(DecodedBlock into) {
    Block block = into.block();
    boolean isFullList = block.getHeight() % Locking.FULL_LIST_HEIGHTS == 0;
    if (isFullList) {
      locked.forEach(listed::putIfAbsent);
    }
    listed.forEach(
        (holding, before) -> {
          BigInteger now = amountOf(holding);
          if (!now.equals(before) || (isFullList && now.signum() != 0)) {
            into.add(
                new LockedBalance(
                    block.getEpoch(),
                    block.getSequence(),
                    block.getHeight(),
                    block.getTime(),
                    holding.token(),
                    holding.address(),
                    before.toString(),
                    now.toString()));
          }
        });
    listed.clear();
  }

  private BigInteger amountOf(Holding holding) {
    return locked.getOrDefault(holding, BigInteger.ZERO);
  }
}
