package io.chaintally.app.readings;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.app.testing.Indexer;
import io.chaintally.simnode.evm.Addresses;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.Ledger;
import io.chaintally.simnode.evm.Transfer;
import java.math.BigInteger;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Compares an index whose tokens may be partial or unreliable with the simulated ledger. */
record Truth(EvmChain chain, Indexer indexer, long start) {
  /** Waits until the head is indexed and every token is audited. */
  void awaitSettled() {
    indexer.awaitBlock(chain.height(), chain.head().hash());
    indexer.awaitUntil(
        () -> {
          var status = indexer.pipeline().status();
          return status.done() && status.indexedHeight() == chain.height();
        });
  }

  /** Whoever a log has named since the start is listed as the ledger has it, and no other. */
  void assertEveryNamedHolderIsRight() {
    Ledger head = chain.head();
    Set<String> expected = new TreeSet<>();
    for (long height = start; height <= chain.height(); height++) {
      for (Transfer transfer : chain.at(height).transfers()) {
        for (String holder : List.of(transfer.from(), transfer.to())) {
          BigInteger held = head.balance(transfer.token(), holder);
          if (!holder.equals(Addresses.ZERO) && held.signum() > 0) {
            expected.add(List.of(transfer.token(), holder, held).toString());
          }
        }
      }
    }
    assertThat(indexer.sql("SELECT token, address, balance FROM balances WHERE token != 'native'"))
        .map(List::toString)
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  String coverage(String token) {
    return indexer.get("/tokens/" + token).at("/data/coverage").asText();
  }

  List<String> unreliable() {
    return indexer.sql("SELECT token FROM tokens WHERE coverage = 'unreliable'").stream()
        .map(row -> row.get(0))
        .toList();
  }
}
