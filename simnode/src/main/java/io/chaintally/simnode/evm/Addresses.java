package io.chaintally.simnode.evm;

import com.google.common.collect.ImmutableList;

/** The addresses that are the same on every simulated chain. */
public final class Addresses {
  public static final String ZERO = "0x0000000000000000000000000000000000000000";

  /** The wrapped coin, once deployed. Fixed, so that an allow-list can name it. */
  public static final String WRAPPER = "0xc0119e7a3f5d2b8c46e1907d5a3b6f28c4d7e915";

  /** Logs a wrapper's events without being a token. */
  public static final String FALSE_WRAPPER = "0xfa15e3c8b1d7409a62e5f8c3b07d19a4e6c25b83";

  /** Emits malformed logs, and nothing else. */
  public static final String JUNK = "0xbad106e4c29f7a5d83b1e60c4f92d7a8153ce6b9";

  /** Gets the fees of tokens that take one. */
  public static final String FEE_COLLECTOR = "0xfee5c0b7a94d3e1862f05c7d9b3a48e61f2d70c4";

  /** Where Multicall3 is on most real chains. */
  public static final String MULTICALL = "0xca11bde05977b3631167028862be2a173976ca11";

  static final String FACTORY = "0xfac7028d5e1b94c6a37f0d82e5b41c9763a8df20";
  static final String ROUTER = "0x7b3e91d4a6c0f52883e7d1b9c4a05f6e2d8c3a17";
  static final String SELF_DESTRUCTING = "0x5e1fd83a7c4b9026e5d1f7a38b6c04d92e7f1a65";

  /** Too rich to run out, so there is always someone who can pay for a transaction. */
  static final String TREASURY = "0x3d9a64f1c8e27b05d4a9f36e81c7b2504ea6d9c8";

  static final ImmutableList<String> GENESIS_CONTRACTS =
      ImmutableList.of(FACTORY, ROUTER, JUNK, FALSE_WRAPPER);

  private Addresses() {}
}
