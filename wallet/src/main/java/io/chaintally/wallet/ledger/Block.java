package io.chaintally.wallet.ledger;

/**
 * A block.
 *
 * @param time in seconds since 1970, as all times in the cache
 */
public record Block(long height, String hash, long time) {}
