package io.chaintally.api;

import java.util.Locale;

/** A part of the API. All but the core can be switched off. */
public enum Feature {
  CORE("Networks, tokens, holders, balances and stake"),
  EXPLORER("Blocks, transactions, logs, addresses, NFTs, search and charts"),
  ETHERSCAN("The Etherscan-style API"),
  EVENTS("Server-sent events"),
  EXPORT("Whole lists as downloads"),
  PRICES("Daily prices"),
  POINTS("Points programmes"),
  CONTRACTS("Verified contracts, and what their ABIs decode"),
  FAUCET("A network's faucet"),
  PAGES("The web pages"),
  DOCS("This document");

  private final String description;

  Feature(String description) {
    this.description = description;
  }

  public String description() {
    return description;
  }

  /** As users write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
