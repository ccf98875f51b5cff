package io.chaintally.wallet.ledger;

import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.schemas.Failure;
import io.chaintally.wallet.book.Note;
import io.chaintally.wallet.book.Notes;
import io.chaintally.wallet.book.Shelf;
import io.chaintally.wallet.book.Subject;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A source with the book's cache in front of it. */
public final class Ledger {
  private final Source source;
  private final Shelf cache;
  private final Consumer<String> progress;

  /** While a fetch takes long, progress gets a line now and then. */
  public Ledger(Source source, Shelf cache, Consumer<String> progress) {
    this.source = source;
    this.cache = cache;
    this.progress = progress;
  }

  public enum Freshness {
    /** Nothing is asked. */
    OFFLINE,
    /** The source says whether the last tip will do. */
    RECENT,
    NEWEST
  }

  /** If the source does not answer, the view has what the cache has, and a gap that says so. */
  public ChainView view(Freshness freshness, Priority priority) {
    Tip last = cache.get(Cached.TIP, "").orElse(null);
    Findings findings = new Findings();
    boolean online = freshness != Freshness.OFFLINE;
    Tip tip = last;
    if (freshness == Freshness.NEWEST
        || (online
            && (last == null || !source.isCurrent(Instant.ofEpochMilli(last.askedMillis()))))) {
      try {
        tip = Tip.read(source, last);
        cache.put(Cached.TIP, Map.of("", tip));
      } catch (Failure | NodeException e) {
        if (last == null) {
          throw e;
        }
        findings.gap("Newer blocks are missing: " + e.getMessage());
        online = false;
      }
    }
    if (tip == null) {
      throw new Failure("The cache has nothing of this network", "Ask once without --offline");
    }
    return new ChainView(
        source, cache, tip, priority, findings, new Errands(online, priority, findings, progress));
  }

  /** Asks the source only about a text that neither the notes nor the cache have. */
  public Optional<Subject> identify(String text, Notes notes) {
    if (notes.find(Note.Kind.OWNERSHIP, text).isPresent()
        || notes.ofAddress(text) != null
        || cache.get(Cached.HOLDINGS, text).isPresent()
        || cache.get(Cached.HISTORY, text).isPresent()) {
      return Optional.of(new Subject(text, true));
    }
    return notes.ofTransaction(text) != null || cache.get(Cached.TRANSACTION, text).isPresent()
        ? Optional.of(new Subject(text, false))
        : source.identify(text);
  }

  /** The addresses and transactions in the cache. */
  public static List<Subject> subjects(Shelf cache) {
    return Stream.concat(
            cache.subjects(Cached.HISTORY).stream().map(id -> new Subject(id, true)),
            cache.subjects(Cached.TRANSACTION).stream().map(id -> new Subject(id, false)))
        .toList();
  }
}
