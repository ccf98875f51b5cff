package io.chaintally.topology;

import io.chaintally.avro.BalanceChange;
import io.chaintally.avro.Bundle;
import io.chaintally.avro.FrameKind;
import io.chaintally.avro.Progress;
import io.chaintally.avro.Token;
import io.chaintally.avro.TokenTotals;

/** Stamps a shard's records with their frame, sends them, and counts them for its progress. */
record ShardOutput(Output output, Bundle bundle, Progress progress) {
  long height() {
    return progress.getHeight();
  }

  boolean isAudit() {
    return progress.getKind() == FrameKind.AUDIT;
  }

  /** The block's day in UTC. */
  String date() {
    return bundle.getTime().substring(0, bundle.getTime().indexOf('T'));
  }

  void send(Token token) {
    output.send(token.getId(), token);
  }

  void send(BalanceChange change) {
    change.setEpoch(progress.getEpoch());
    change.setSequence(progress.getSequence());
    change.setRetraction(progress.getKind() == FrameKind.REVERT);
    change.setCorrection(isAudit());
    change.setHeight(height());
    change.setTime(bundle.getTime());
    output.send(change.getToken() + "/" + change.getAddress(), change);
    progress.setBalanceChanges(progress.getBalanceChanges() + 1);
  }

  void send(TokenTotals totals) {
    totals.setEpoch(progress.getEpoch());
    totals.setSequence(progress.getSequence());
    totals.setRetraction(progress.getKind() == FrameKind.REVERT);
    totals.setHeight(height());
    output.send(totals.getToken().getId(), totals);
    progress.setTokenTotals(progress.getTokenTotals() + 1);
  }
}
