package io.chaintally.points.export;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import io.chaintally.points.Standing;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Messages for a CosmWasm points contract, whose set_balances overwrites each balance given. */
public final class SetBalances {
  private static final int UINT128_BITS = 128;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final List<List<String>> balances = new ArrayList<>();
  private int leftOut;

  /**
   * Lists the balances.
   *
   * @param cleared addresses that are set to zero unless they have points
   * @param isOnChain tells the accounts that the contract's chain can have
   */
  public SetBalances(List<Standing> standings, Set<String> cleared, Predicate<String> isOnChain) {
    Set<String> zeros = new LinkedHashSet<>(cleared);
    for (Standing standing : standings) {
      zeros.remove(standing.address());
      if (!isOnChain.test(standing.address())) {
        leftOut++;
      } else if (standing.units().bitLength() > UINT128_BITS) {
        throw new Failure(
            "The points of %s do not fit a Uint128".formatted(standing.address()),
            "Give the programme fewer decimals");
      } else {
        balances.add(List.of(standing.address(), standing.units().toString()));
      }
    }
    zeros.stream().filter(isOnChain).forEach(address -> balances.add(List.of(address, "0")));
  }

  /** How many accounts with points are of another chain. */
  public int leftOut() {
    return leftOut;
  }

  /** One message on each line. */
  public void write(int perMessage, Writer out) throws IOException {
    for (List<List<String>> some : Lists.partition(balances, perMessage)) {
      out.write(JSON.writeValueAsString(Map.of("set_balances", Map.of("balances", some))) + "\n");
    }
  }
}
