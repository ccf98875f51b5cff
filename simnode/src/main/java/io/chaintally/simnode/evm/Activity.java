package io.chaintally.simnode.evm;

/** What a transaction does. */
public enum Activity {
  COIN_PAYMENT,
  /** A contract passes the coins on, which only a trace shows. */
  INTERNAL_PAYMENT,
  TOKEN_CALL,
  /** Several token moves among other logs. */
  SWAP,
  /** A call that logs something other than a transfer. */
  OTHER_CALL,
  FAILURE,
  /** Pays an address, or has a short-lived contract there give everything away. */
  SELF_DESTRUCT,
  MALFORMED_LOG,
  /** A contract that wraps nothing logs a wrapper's Deposit or Withdrawal. */
  FALSE_WRAP
}
