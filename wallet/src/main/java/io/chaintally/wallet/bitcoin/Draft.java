package io.chaintally.wallet.bitcoin;

import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Ownership;
import io.chaintally.wallet.ledger.Move;
import io.chaintally.wallet.ledger.Transaction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The notes that an import would write, and the transactions that they follow from. */
final class Draft {
  private static final String WALLET = "lnd";

  private final Notes book;
  private final Map<String, Transaction> transactions;
  private final List<Note> notes = new ArrayList<>();
  private final List<String> skipped = new ArrayList<>();

  /** The book's notes become a working copy. */
  Draft(Notes book, Map<String, Transaction> transactions) {
    this.book = book;
    this.transactions = transactions;
  }

  /** A dump also has transactions that were replaced, or are not confirmed yet. */
  Optional<Transaction> confirmed(Dump.Item item, String hash) {
    Optional<Transaction> found =
        Optional.ofNullable(transactions.get(hash)).filter(one -> one.height() != null);
    if (found.isEmpty()) {
      skip(item, "no block has transaction " + hash);
    } else if (found.get().unknownInputs() > 0) {
      skip(item, "the index lacks inputs of " + hash);
      return Optional.empty();
    }
    return found;
  }

  static Move output(Dump.Item item, Transaction transaction, int index) {
    return transaction.outputs().stream()
        .filter(one -> Objects.equals(one.index(), index))
        .findFirst()
        .orElseThrow(
            () -> item.refusal("%s has no output %d".formatted(transaction.hash(), index)));
  }

  /** Of two with the same amount, either may be somebody else's. */
  static Optional<Move> onlyOutputOf(Transaction transaction, BigInteger amount) {
    List<Move> equal =
        transaction.outputs().stream().filter(one -> one.amount().equals(amount)).toList();
    return equal.size() == 1 ? Optional.of(equal.get(0)) : Optional.empty();
  }

  static BigInteger sum(List<Move> moves) {
    return moves.stream().map(Move::amount).reduce(BigInteger.ZERO, BigInteger::add);
  }

  static @Nullable String owner(Move move) {
    return move.from() != null ? move.from() : move.to();
  }

  Notes book() {
    return book;
  }

  void wallet(@Nullable String address) {
    owned(address, WALLET, Note.Weight.VAGUE);
  }

  void wallet(List<Move> moves) {
    moves.forEach(move -> wallet(owner(move)));
  }

  void owned(@Nullable String address, String description, Note.Weight weight) {
    add(Note.Kind.OWNERSHIP, address, Ownership.OWNED.toString(), Note.Weight.IMPORTED);
    add(Note.Kind.ADDRESS, address, description, weight);
  }

  /** It gives way to an import that finds it owned: the other node can be the user's too. */
  void foreign(@Nullable String address) {
    add(Note.Kind.OWNERSHIP, address, Ownership.FOREIGN.toString(), Note.Weight.VAGUE);
  }

  /** A channel counts as the property of whoever funded it. */
  void channel(Transaction funding, Move output, String peer, @Nullable Boolean openedByUs) {
    String description = "Channel with " + peer;
    add(Note.Kind.ADDRESS, output.to(), description, Note.Weight.IMPORTED);
    if (openedByUs == null) {
      describe(funding.hash(), "Channel opened with " + peer, Note.Weight.VAGUE);
    } else if (openedByUs) {
      owned(output.to(), description, Note.Weight.IMPORTED);
      describe(funding.hash(), "Channel opened to " + peer, Note.Weight.IMPORTED);
    } else {
      foreign(output.to());
      describe(funding.hash(), "Channel opened by " + peer, Note.Weight.IMPORTED);
    }
  }

  /** A sweep can have any number of inputs and outputs, and all are the node's. */
  void sweep(Transaction sweep) {
    wallet(sweep.moves());
    describe(sweep.hash(), "lnd sweep", Note.Weight.IMPORTED);
  }

  void describe(String hash, String description, Note.Weight weight) {
    add(Note.Kind.TRANSACTION, hash, description, weight);
  }

  void skip(Dump.Item item, String why) {
    skipped.add("Skipped %s: %s.".formatted(item.place(), why));
  }

  LightningImport.Outcome outcome() {
    return new LightningImport.Outcome(new Notes(notes).all(), skipped);
  }

  private void add(Note.Kind kind, @Nullable String subject, String value, Note.Weight weight) {
    if (subject != null) {
      Note note = new Note(kind, subject, value, weight);
      notes.add(note);
      book.add(note);
    }
  }
}
