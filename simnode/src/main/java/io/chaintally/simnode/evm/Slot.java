package io.chaintally.simnode.evm;

/** The place of one number in the chain's state. A slot that was never written holds zero. */
record Slot(Kind kind, String subject, String key) {
  enum Kind {
    BALANCE,
    SUPPLY,
    NONCE,
    HAS_CODE,
    OWNER
  }

  static Slot balance(String token, String holder) {
    return new Slot(Kind.BALANCE, token, holder);
  }

  static Slot coins(String address) {
    return balance(Token.NATIVE, address);
  }

  static Slot supply(String token) {
    return new Slot(Kind.SUPPLY, token, "");
  }

  static Slot nonce(String address) {
    return new Slot(Kind.NONCE, address, "");
  }

  static Slot hasCode(String address) {
    return new Slot(Kind.HAS_CODE, address, "");
  }

  static Slot owner(String collection, String id) {
    return new Slot(Kind.OWNER, collection, id);
  }
}
