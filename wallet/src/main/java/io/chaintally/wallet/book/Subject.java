package io.chaintally.wallet.book;

/** An address or a transaction's hash, in its canonical spelling. */
public record Subject(String id, boolean isAddress) {}
