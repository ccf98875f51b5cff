package io.chaintally.simnode.evm;

import com.google.common.collect.ImmutableListMultimap;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A mined block, with every token that exists after it and its changes to the state. */
record Block(
    long height,
    String hash,
    String parentHash,
    Instant time,
    String miner,
    long baseFee,
    List<Transaction> transactions,
    List<Withdrawal> withdrawals,
    ImmutableListMultimap<TokenKind, Token> tokens,
    Map<Slot, State.Change> changes) {

  record Withdrawal(long index, int validator, String address, long gwei) {}

  List<Log> logs() {
    return transactions.stream().flatMap(transaction -> transaction.logs().stream()).toList();
  }

  long gasUsed() {
    return transactions.stream().mapToLong(Transaction::gasUsed).sum();
  }

  Optional<Token> token(String address) {
    return tokens.values().stream().filter(token -> token.address().equals(address)).findFirst();
  }
}
