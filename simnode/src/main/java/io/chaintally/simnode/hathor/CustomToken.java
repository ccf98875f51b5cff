package io.chaintally.simnode.hathor;

/**
 * A token other than HTR.
 *
 * @param version 1 if it is backed by a deposit, and 2 if it pays fees
 */
public record CustomToken(String uid, String name, String symbol, int version, boolean isNft) {}
