package io.chaintally.ingest.evm.audit;

import io.chaintally.ingest.Listing;
import java.util.List;
import java.util.Map;

/** What the index has of the past, to be compared with a second fetch. */
public interface History extends Listing {
  /**
   * A contract with a token that became unreliable.
   *
   * @param firstHeight of its first stored transfer
   * @param height at which it became so
   */
  record Doubted(String contract, long firstHeight, long height) {}

  /** Those that a later frame than this one describes as unreliable. */
  List<Doubted> doubtedAfter(long sequence);

  /** How many transfers of these contracts each block has. Both ends are included. */
  Map<Long, Long> transfersByHeight(List<String> contracts, long from, long to);
}
