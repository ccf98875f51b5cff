package io.chaintally.simnode;

/** A way in which real nodes and their gateways fail. */
public enum Fault {
  /** HTTP 429 with Retry-After. */
  RATE_LIMIT,
  /** HTTP 500 with a page of HTML. */
  SERVER_ERROR,
  CUT_OFF_BODY,
  SHUFFLED_BATCH,
  MISSING_BATCH_ENTRY,
  /** A block or its receipts are null, as from a node that lags. */
  NULL_RESULT,
  EMPTY_RECEIPTS,
  SHORT_RECEIPTS,
  RECEIPTS_OF_ANOTHER_BLOCK,
  /** A full block lacks its last transaction. */
  SHORT_BLOCK,
  /** One call gets error -32603. */
  INTERNAL_ERROR
}
