package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.google.common.base.Ticker;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.Suspects;
import io.chaintally.ingest.evm.audit.EvmAuditor;
import io.chaintally.ingest.evm.audit.Pace;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RpcClient;

/** Joins a family's auditor to the index that it checks. */
final class Audits {
  private Audits() {}

  static Auditor evm(String network, RpcClient rpc, Suspects suspects, Client clickHouse) {
    return new EvmAuditor(
        new BalanceReader(rpc.at(Priority.BACKGROUND)),
        () -> StoredListing.current(clickHouse, network),
        suspects,
        Pace.of(rpc.providers()),
        Ticker.systemTicker());
  }
}
