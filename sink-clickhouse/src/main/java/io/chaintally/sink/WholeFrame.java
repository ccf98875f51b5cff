package io.chaintally.sink;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Contents;
import io.chaintally.avro.FrameHeader;
import io.chaintally.avro.LockedBalance;
import io.chaintally.avro.StakeChange;
import io.chaintally.avro.StakeSnapshot;
import io.chaintally.avro.TokenTotals;
import io.chaintally.avro.Transfer;
import java.util.ArrayList;
import java.util.List;

/** All that the topology wrote for one frame, from every shard. */
record WholeFrame(
    Contents contents,
    List<Transfer> transfers,
    List<BalanceChange> changes,
    List<TokenTotals> totals,
    List<LockedBalance> locked,
    List<StakeChange> stakeChanges,
    List<StakeSnapshot> stakeSnapshots) {

  WholeFrame(Contents contents) {
    this(
        contents,
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  FrameHeader header() {
    return contents.getHeader();
  }
}
