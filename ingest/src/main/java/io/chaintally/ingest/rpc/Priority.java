package io.chaintally.ingest.rpc;

/** Who goes first when the providers have no room for all requests. Equals go in order. */
public enum Priority {
  /** A user of the API waits for the answer. */
  USER,
  /** Following the head. */
  HEAD,
  /** Backfill, metadata and audits. */
  BACKGROUND
}
