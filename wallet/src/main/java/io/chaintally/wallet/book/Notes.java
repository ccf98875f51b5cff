package io.chaintally.wallet.book;

import com.google.common.collect.Sets;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One network's marks and descriptions, as they stood at one moment. */
public final class Notes {
  private record Key(Note.Kind kind, String subject) {}

  private final Map<Key, Note> notes = new LinkedHashMap<>();

  /** Later notes replace earlier ones as they would in the book. */
  public Notes(Collection<Note> all) {
    all.forEach(this::add);
  }

  /** Changes only this copy. */
  public void add(Note note) {
    notes.merge(
        new Key(note.kind(), note.subject()),
        note,
        (old, next) -> next.weight().stored >= old.weight().stored ? next : old);
  }

  public List<Note> all() {
    return List.copyOf(notes.values());
  }

  public Optional<Note> find(Note.Kind kind, String subject) {
    return Optional.ofNullable(notes.get(new Key(kind, subject)));
  }

  public Ownership ownership(String address) {
    return find(Note.Kind.OWNERSHIP, address)
        .map(note -> Ownership.valueOf(note.value().toUpperCase(Locale.ROOT)))
        .orElse(Ownership.UNMARKED);
  }

  public Set<String> owned() {
    return Set.copyOf(Sets.filter(addresses(), one -> ownership(one) == Ownership.OWNED));
  }

  /** Those that are marked or described, in order. */
  public Set<String> addresses() {
    return subjects(kind -> kind != Note.Kind.TRANSACTION);
  }

  public Set<String> transactions() {
    return subjects(kind -> kind == Note.Kind.TRANSACTION);
  }

  public @Nullable String ofAddress(String address) {
    return find(Note.Kind.ADDRESS, address).map(Note::value).orElse(null);
  }

  public @Nullable String ofTransaction(String hash) {
    return find(Note.Kind.TRANSACTION, hash).map(Note::value).orElse(null);
  }

  private Set<String> subjects(Predicate<Note.Kind> wanted) {
    return notes.keySet().stream()
        .filter(key -> wanted.test(key.kind()))
        .map(Key::subject)
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
