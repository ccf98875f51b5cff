package io.chaintally.wallet.book;

import io.chaintally.schemas.Failure;

/** A mark on an address, or a description of an address or a transaction. */
public record Note(Kind kind, String subject, String value, Weight weight) {
  public static final int MAX_LENGTH = 1000;

  public enum Kind {
    OWNERSHIP,
    ADDRESS,
    TRANSACTION
  }

  /** A note replaces only one that weighs no more, so the order of imports does not matter. */
  public enum Weight {
    VAGUE(1),
    IMPORTED(2),
    TYPED(3);

    final int stored;

    Weight(int stored) {
      this.stored = stored;
    }
  }

  public Note {
    if (value.length() > MAX_LENGTH) {
      throw new Failure(
          "The description of %s has over %d characters".formatted(subject, MAX_LENGTH),
          "Shorten it");
    }
  }

  public static Kind descriptionOf(Subject subject) {
    return subject.isAddress() ? Kind.ADDRESS : Kind.TRANSACTION;
  }

  public static Note typed(Kind kind, String subject, Object value) {
    return new Note(kind, subject, value.toString(), Weight.TYPED);
  }
}
