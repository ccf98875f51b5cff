package io.chaintally.ingest.cosmos;

/** An address's balance of a denom or of a CW20 contract. */
public record Holding(String token, String address) {}
