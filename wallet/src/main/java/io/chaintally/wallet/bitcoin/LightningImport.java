package io.chaintally.wallet.bitcoin;

import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Subject;
import io.chaintally.wallet.ledger.Transaction;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Works out marks and descriptions from the dumps of lnd and pool. It writes nothing itself. */
public final class LightningImport {
  /**
   * What to write.
   *
   * @param skipped a sentence for each entry that gave no notes, or not all
   */
  public record Outcome(List<Note> notes, List<String> skipped) {}

  private LightningImport() {}

  /**
   * Throws {@link Failure} for a bad entry.
   *
   * @param chain gives those of the transactions that exist
   */
  public static Outcome of(
      List<Dump> dumps,
      Function<Set<String>, Map<String, Transaction>> chain,
      Notes book,
      Function<String, Optional<Subject>> identify) {
    Set<String> hashes = new LinkedHashSet<>();
    dumps.forEach(dump -> dump.items().forEach(item -> hashes.addAll(needs(dump.kind(), item))));
    Map<String, Transaction> transactions = chain.apply(hashes);
    if (transactions.isEmpty() && hashes.size() > 1) {
      throw new Failure(
          "This network has none of the %d transactions that the dumps name"
              .formatted(hashes.size()),
          "Choose the node's network with `use`");
    }
    Draft draft = new Draft(book, transactions);
    WalletTransactions wallet = new WalletTransactions(draft, identify);
    List<Dump.Item> leases = new ArrayList<>();
    for (Dump dump : dumps) {
      for (Dump.Item item : dump.items()) {
        switch (dump.kind()) {
          case UNSPENT -> wallet.addAddress(item);
          case SWEEPS -> draft.confirmed(item, item.hash("tx_hash")).ifPresent(draft::sweep);
          case CHANNELS -> Channels.addOpen(draft, item);
          case CLOSED_CHANNELS -> Channels.addClosed(draft, item);
          case TRANSACTIONS -> wallet.add(item);
          case LEASES -> leases.add(item);
        }
      }
    }
    // Last, since they follow an account that another dump names.
    Leases.add(draft, leases);
    return draft.outcome();
  }

  private static List<String> needs(Dump.Kind kind, Dump.Item item) {
    return switch (kind) {
      case UNSPENT -> List.of();
      case SWEEPS -> List.of(item.hash("tx_hash"));
      case CHANNELS, LEASES -> List.of(item.outpoint("channel_point").hash());
      case CLOSED_CHANNELS -> Channels.transactionsOfClosed(item);
      case TRANSACTIONS ->
          WalletTransactions.needsChain(item) ? List.of(item.hash("tx_hash")) : List.of();
    };
  }
}
