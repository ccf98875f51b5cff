package io.chaintally.api;

/**
 * A part of a list that is in the chain's order.
 *
 * @param first the lowest height, included
 * @param last the highest height, included
 * @param offset how many rows to skip
 */
public record Slice(long first, long last, boolean descending, int limit, long offset) {
  /** The parameters that {@link #asked} reads. */
  public static Parameter[] parameters() {
    return new Parameter[] {
      Parameter.choice("sort", "By height. Default: desc.", "desc", "asc"),
      Parameter.number("first", "The lowest height."),
      Parameter.number("last", "The highest height.")
    };
  }

  public static Slice newest(int limit) {
    return new Slice(0, Long.MAX_VALUE, true, limit, 0);
  }

  /** The rows of one block, in their order. */
  public static Slice within(long height, int limit) {
    return new Slice(height, height, false, limit, 0);
  }

  /** Newest first, unless the request says otherwise. */
  public static Slice asked(Parameters request) {
    long first = request.number("first", 0, Long.MAX_VALUE, 0);
    long last = request.number("last", first, Long.MAX_VALUE, Long.MAX_VALUE);
    return new Slice(first, last, !Holders.isAscending(request), request.limit(), 0);
  }

  /** What is left from this height on, in the slice's direction. */
  Slice from(long height) {
    return descending
        ? new Slice(first, Math.min(last, height), true, limit, offset)
        : new Slice(Math.max(first, height), last, false, limit, offset);
  }

  Slice beyond(long height) {
    return from(descending ? height - 1 : height + 1);
  }
}
