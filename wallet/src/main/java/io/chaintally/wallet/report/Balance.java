package io.chaintally.wallet.report;

import io.chaintally.chains.ChainFormat;
import io.chaintally.wallet.ledger.ChainView;
import io.chaintally.wallet.ledger.Holding;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A holding at the price of the day of its block.
 *
 * @param address null for the sum over several addresses
 */
public record Balance(@Nullable String address, Worth worth, @Nullable String note) {
  private static final Comparator<Balance> BY_ASSET =
      Comparator.comparing((Balance one) -> !one.worth.asset().id().equals(ChainFormat.NATIVE))
          .thenComparing(one -> one.worth.asset().id());

  /** For each address and asset that is not zero: the coin first, and the smallest first. */
  public static List<Balance> each(ChainView chain, Set<String> addresses, Prices prices) {
    return all(chain, addresses, prices).stream()
        .filter(one -> !BigInteger.ZERO.equals(one.worth.amount()))
        .sorted(
            BY_ASSET.thenComparing(
                one -> one.worth.amount(), Comparator.nullsFirst(Comparator.naturalOrder())))
        .toList();
  }

  /** For each asset. A sum with a part that is not known is not known. */
  public static List<Balance> sums(ChainView chain, Set<String> addresses, Prices prices) {
    Map<String, Balance> sums = new HashMap<>();
    for (Balance part : all(chain, addresses, prices)) {
      sums.merge(part.worth.asset().id(), new Balance(null, part.worth, part.note), Balance::plus);
    }
    return sums.values().stream().sorted(BY_ASSET).toList();
  }

  private static List<Balance> all(ChainView chain, Set<String> addresses, Prices prices) {
    LocalDate day = Worth.dayOf(chain.block().time());
    List<Balance> balances = new ArrayList<>();
    Map<String, List<Holding>> all = chain.holdings(addresses);
    String doubt = chain.findings().gaps().isEmpty() ? null : "The answer is incomplete.";
    all.forEach(
        (address, holdings) -> {
          for (Holding held : holdings) {
            if (held.amount() == null) {
              chain.findings().limit("Some balances are not known. Their notes say why.");
            }
            Worth worth = Worth.on(day, held.asset(), held.amount(), prices);
            balances.add(new Balance(address, worth, held.note() != null ? held.note() : doubt));
          }
        });
    return balances;
  }

  private Balance plus(Balance other) {
    BigInteger own = worth.amount();
    BigInteger added = other.worth.amount();
    BigInteger sum = own == null || added == null ? null : own.add(added);
    return new Balance(
        null,
        new Worth(worth.asset(), sum, worth.price()),
        note == null || added == null ? other.note : note);
  }
}
