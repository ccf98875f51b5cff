package io.chaintally.ingest.evm;

import io.chaintally.ingest.NodeException;

/** A block lacks transactions that its own header or its receipts show. */
final class IncompleteBlockException extends NodeException {
  private static final long serialVersionUID = 1L;

  private final long height;

  IncompleteBlockException(long height) {
    super("the node sent block %d without all of its transactions".formatted(height));
    this.height = height;
  }

  long height() {
    return height;
  }
}
