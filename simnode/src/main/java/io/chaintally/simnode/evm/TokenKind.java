package io.chaintally.simnode.evm;

/** How a token contract behaves. */
public enum TokenKind {
  ERC20,
  ERC721,
  ERC1155,
  /** Like WETH9: it logs Deposit and Withdrawal in place of mints and burns. */
  WRAPPER,
  /** An ERC-20 from the genesis block, with opening balances that no log shows. */
  GENESIS,
  /** Logs any amount from any address, while nobody holds anything. */
  SPAM,
  BYTES32_SYMBOL,
  /** Its name, symbol and decimals revert. */
  NO_METADATA,
  /** Its name starts like a spreadsheet formula and has control characters. */
  HOSTILE_NAME,
  /** An ordinary ERC-20 until {@link EvmChain#mineRebase} raises its balances without a log. */
  REBASING,
  /** Logs the amount sent, and gives a part of it to a collector without a log. */
  FEE_ON_TRANSFER
}
