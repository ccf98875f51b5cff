package io.chaintally.wallet.bitcoin;

import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The entries of {@code listchannels} and {@code closedchannels}. */
final class Channels {
  private static final String COOPERATIVE = "COOPERATIVE_CLOSE";
  private static final Map<String, String> CLOSINGS =
      Map.of(
          COOPERATIVE,
          "by agreement",
          "LOCAL_FORCE_CLOSE",
          "by our force",
          "REMOTE_FORCE_CLOSE",
          "by their force",
          "BREACH_CLOSE",
          "by their breach");
  private static final Map<String, Boolean> BY_US =
      Map.of("INITIATOR_LOCAL", true, "INITIATOR_REMOTE", false);

  private Channels() {}

  static void addOpen(Draft draft, Dump.Item item) {
    addFunding(draft, item, item.flag("initiator"));
  }

  static List<String> transactionsOfClosed(Dump.Item item) {
    if (!CLOSINGS.containsKey(item.text("close_type"))) {
      return List.of();
    }
    List<String> hashes = new ArrayList<>(sweeps(item));
    hashes.add(item.outpoint("channel_point").hash());
    hashes.add(item.hash("closing_tx_hash"));
    return hashes;
  }

  static void addClosed(Draft draft, Dump.Item item) {
    String type = item.text("close_type");
    if (!CLOSINGS.containsKey(type)) {
      draft.skip(item, "the channel was cancelled or abandoned");
      return;
    }
    addFunding(draft, item, BY_US.get(item.json().path("open_initiator").asText()));
    String description =
        "Channel with %s closed %s".formatted(item.text("remote_pubkey"), CLOSINGS.get(type));
    BigInteger settled = item.amount("settled_balance");
    draft
        .confirmed(item, item.hash("closing_tx_hash"))
        .ifPresent(
            closing -> {
              draft.describe(closing.hash(), description, Note.Weight.IMPORTED);
              if (type.equals(COOPERATIVE)) {
                addSettlement(draft, item, closing, settled);
              }
            });
    sweeps(item).forEach(hash -> draft.confirmed(item, hash).ifPresent(draft::sweep));
  }

  private static void addFunding(Draft draft, Dump.Item item, @Nullable Boolean openedByUs) {
    Dump.Outpoint point = item.outpoint("channel_point");
    String peer = item.text("remote_pubkey");
    draft
        .confirmed(item, point.hash())
        .ifPresent(
            funding ->
                draft.channel(
                    funding, Draft.output(item, funding, point.index()), peer, openedByUs));
  }

  private static void addSettlement(
      Draft draft, Dump.Item item, Transaction closing, BigInteger settled) {
    Move ours = Draft.onlyOutputOf(closing, settled).orElse(null);
    if (ours == null && settled.signum() > 0) {
      draft.skip(item, "no single output of %s has the settled balance".formatted(closing.hash()));
      return;
    }
    for (Move output : closing.outputs()) {
      if (output.equals(ours)) {
        draft.wallet(output.to());
      } else {
        draft.foreign(output.to());
      }
    }
  }

  /** Only our own: the peer claims an outgoing payment, and takes back one that came in. */
  private static List<String> sweeps(Dump.Item item) {
    List<String> hashes = new ArrayList<>();
    for (Dump.Item resolution : item.items("resolutions")) {
      String outcome = resolution.text("outcome");
      boolean outgoing = resolution.text("resolution_type").equals("OUTGOING_HTLC");
      if ((outcome.equals("FIRST_STAGE") || outcome.equals(outgoing ? "TIMEOUT" : "CLAIMED"))
          && !resolution.json().path("sweep_txid").asText().isEmpty()) {
        hashes.add(resolution.hash("sweep_txid"));
      }
    }
    // The closing transaction has the peer's outputs too.
    hashes.removeAll(List.of(item.hash("closing_tx_hash")));
    return hashes;
  }
}
