package io.chaintally.wallet.bitcoin;

import io.chaintally.files.Text;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The entries of {@code listchaintxns} and {@code listunspent}. */
record WalletTransactions(Draft draft, Function<String, Optional<Subject>> identify) {
  private static final Pattern POOL =
      Pattern.compile("poold -- Account(Creation|Modification)\\(acct_key=([0-9a-f]+)([^)]*)\\)");

  /** What lnd calls a transaction when the user gave no label. */
  private static final Pattern OWN_LABEL = Pattern.compile("external|0:[a-z]+(:.*)?|\\s*");

  /** Newer dumps say which outputs are the wallet's. */
  static boolean needsChain(Dump.Item item) {
    return item.items("output_details").isEmpty()
        || POOL.matcher(label(item)).find()
        || opensChannel(item)
        || isSweep(item);
  }

  void addAddress(Dump.Item item) {
    String text = item.text("address");
    draft.wallet(
        identify
            .apply(text)
            .filter(Subject::isAddress)
            .orElseThrow(() -> item.refusal("this network has no address " + Text.shortened(text)))
            .id());
  }

  void add(Dump.Item item) {
    String hash = item.hash("tx_hash");
    item.items("output_details").stream()
        .filter(output -> output.json().path("is_our_address").asBoolean())
        .forEach(this::addAddress);
    if (!OWN_LABEL.matcher(label(item)).matches()) {
      draft.describe(hash, label(item).strip(), Note.Weight.VAGUE);
    }
    if (needsChain(item)) {
      draft.confirmed(item, hash).ifPresent(whole -> addWhole(item, whole));
    }
  }

  /** The amount is what the wallet gained. It states a fee only if all inputs were its own. */
  private void addWhole(Dump.Item item, Transaction whole) {
    BigInteger amount = item.amount("amount");
    BigInteger fee = whole.fee() == null ? BigInteger.ZERO : whole.fee().amount();
    boolean fundedIt = fee.signum() > 0 && item.amount("total_fees").equals(fee);
    if (fundedIt) {
      draft.wallet(whole.inputs());
    }
    BigInteger received = fundedIt ? amount.add(Draft.sum(whole.inputs())) : amount;
    if (item.items("output_details").isEmpty() && received.signum() > 0) {
      if (received.equals(Draft.sum(whole.outputs()))) {
        draft.wallet(whole.outputs());
      } else {
        Draft.onlyOutputOf(whole, received)
            .ifPresentOrElse(
                output -> draft.wallet(output.to()),
                () -> draft.skip(item, "its amount does not tell which outputs are the wallet's"));
      }
    }
    BigInteger sent = amount.negate().subtract(fee);
    Matcher pool = POOL.matcher(label(item));
    if (pool.find()) {
      addPool(item, whole, pool, sent);
    } else if (isSweep(item)) {
      draft.sweep(whole);
    } else if (fundedIt && opensChannel(item)) {
      Draft.onlyOutputOf(whole, sent)
          .ifPresent(output -> draft.owned(output.to(), "Channel", Note.Weight.VAGUE));
    }
  }

  /** An account is one output, which each change spends and makes anew. */
  private void addPool(Dump.Item item, Transaction whole, Matcher label, BigInteger paidIn) {
    String account = Leases.ACCOUNT + " " + label.group(2);
    List<Move> parts = new ArrayList<>();
    String what = "changed";
    if (label.group(1).equals("Creation")) {
      what = "opened";
      Draft.onlyOutputOf(whole, paidIn).ifPresent(parts::add);
    } else if (label.group(3).contains("is_close=true")) {
      what = "closed";
      parts.addAll(whole.inputs());
    } else {
      for (Move input : whole.inputs()) {
        Draft.onlyOutputOf(whole, input.amount().add(paidIn))
            .ifPresent(output -> parts.addAll(List.of(input, output)));
      }
      if (parts.size() > 2) {
        parts.clear();
      }
      if (label.group(3).contains("deposit=true")) {
        draft.wallet(whole.moves());
      }
    }
    if (parts.isEmpty()) {
      draft.skip(item, "its amount does not tell which output is the pool account");
    }
    parts.forEach(part -> draft.owned(Draft.owner(part), account, Note.Weight.IMPORTED));
    draft.describe(whole.hash(), account + " " + what, Note.Weight.IMPORTED);
  }

  private static boolean isSweep(Dump.Item item) {
    return label(item).startsWith("0:sweep");
  }

  private static boolean opensChannel(Dump.Item item) {
    return label(item).startsWith("0:openchannel");
  }

  private static String label(Dump.Item item) {
    return item.json().path("label").asText("");
  }
}
