package io.chaintally.wallet.ledger;

import io.chaintally.schemas.Failure;
import java.util.List;

/**
 * All that happened to one address.
 *
 * @param settled up to this height, no reorganisation is expected to change it
 * @param unknown the heights at which a balance changed by an amount that is not known
 */
public record History(List<Posting> postings, long settled, List<Long> unknown) {
  /** A longer one is refused, which bounds the memory and the requests. */
  public static final int MAX_TRANSACTIONS = 100_000;

  public static final History NONE = new History(List.of(), -1, List.of());

  public static void requireShort(String address, long transactions) {
    if (transactions > MAX_TRANSACTIONS) {
      throw new Failure(
          "%s has over %d transactions, which is more than the book takes"
              .formatted(address, MAX_TRANSACTIONS),
          "Ask an index with `chaintally sql`");
    }
  }

  History upTo(long height) {
    return new History(
        postings.stream().filter(posting -> posting.height() <= height).toList(),
        Math.min(settled, height),
        unknown.stream().filter(at -> at <= height).toList());
  }
}
