package io.chaintally.simnode.evm;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The truth about one block and the state after it, which stays so when the block is orphaned.
 *
 * <p>A token id is {@code native}, a contract's address in lower case, or {@code contract:id} with
 * a decimal id for ERC-1155. An ERC-721 balance is a count.
 */
public final class Ledger implements StateAtBlock {
  private final EvmChain chain;
  private final Block block;

  Ledger(EvmChain chain, Block block) {
    this.chain = chain;
    this.block = block;
  }

  public long height() {
    return block.height();
  }

  public String hash() {
    return block.hash();
  }

  public String parentHash() {
    return block.parentHash();
  }

  public Instant time() {
    return block.time();
  }

  public int transactionCount() {
    return block.transactions().size();
  }

  public int logCount() {
    return block.logs().size();
  }

  /** The block's token transfers in order, spam included. Coin payments are not among them. */
  public List<Transfer> transfers() {
    return block.transactions().stream()
        .flatMap(transaction -> transaction.transfers().stream())
        .toList();
  }

  /** The block's moves of NFT items, with contract:id as the token for ERC-721 too. */
  public List<Transfer> itemMoves() {
    List<Transfer> moves = new ArrayList<>();
    for (Transaction transaction : block.transactions()) {
      transaction.transfers().stream()
          .filter(move -> move.token().contains(":"))
          .forEach(moves::add);
      for (Log log : transaction.logs()) {
        if (token(log.address()).filter(token -> token.kind() == TokenKind.ERC721).isPresent()
            && log.shortTopics().get(0).equals(Log.TRANSFER)) {
          List<String> topics = log.shortTopics();
          String item = log.address() + ":" + Hex.number(topics.get(3));
          moves.add(
              new Transfer(transaction.hash(), item, topics.get(1), topics.get(2), BigInteger.ONE));
        }
      }
    }
    return moves;
  }

  /** The token contracts created up to and including this block. */
  public List<Token> tokens() {
    return block.tokens().values().asList();
  }

  public List<Token> tokens(TokenKind kind) {
    return block.tokens().get(kind);
  }

  /** The contract behind a token id. */
  @Override
  public Optional<Token> token(String id) {
    int colon = id.indexOf(':');
    return block.token(colon < 0 ? id : id.substring(0, colon));
  }

  /** Token id to address to balance. Zero balances and the zero address are left out. */
  public Map<String, Map<String, BigInteger>> balances() {
    return chain.query(history -> history.stateAfter(block)).balances();
  }

  @Override
  public BigInteger balance(String token, String address) {
    return StateAtBlock.super.balance(token, address);
  }

  /** The sum of a token's balances. */
  @Override
  public BigInteger supply(String token) {
    return StateAtBlock.super.supply(token);
  }

  @Override
  public BigInteger read(Slot slot) {
    return chain.query(history -> history.read(block, slot));
  }
}
