package io.chaintally.ingest.cosmos;

import io.chaintally.avro.CosmosTransfer;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.schemas.Amounts;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;

/** The actions of cw20-base that move balances. Allowances carry an amount too, and move none. */
final class Cw20Events {
  private static final Set<String> WITH_SENDER =
      Set.of("transfer", "transfer_from", "send", "send_from", "burn", "burn_from");
  private static final Set<String> WITH_RECEIVER =
      Set.of("transfer", "transfer_from", "send", "send_from", "mint");

  private Cw20Events() {}

  /** A contract that builds on cw20-base can list several actions in one event. */
  static void apply(String contract, AbciEvent event, Flow flow, List<CosmosTransfer> transfers) {
    for (AbciEvent part : event.splitAtRepeatsOf(Set.of("action"))) {
      boolean takes = WITH_SENDER.contains(part.get("action"));
      boolean gives = WITH_RECEIVER.contains(part.get("action"));
      if (!takes && !gives) {
        continue;
      }
      String from = takes ? Addresses.canonical(part.get("from")) : null;
      String to = gives ? Addresses.canonical(part.get("to")) : null;
      BigInteger amount = Coin.amount(part.get("amount"));
      if (amount == null || (takes && from == null) || (gives && to == null)) {
        flow.doubt =
            "One of its %s events lacks an address or the amount".formatted(part.get("action"));
        continue;
      }
      if (from == null || to == null) {
        flow.issue(from == null ? amount : amount.negate());
      }
      if (from != null) {
        flow.add(from, amount.negate());
      }
      if (to != null) {
        flow.add(to, amount);
      }
      transfers.add(new CosmosTransfer(contract, from, to, Amounts.toBytes(amount)));
    }
  }
}
