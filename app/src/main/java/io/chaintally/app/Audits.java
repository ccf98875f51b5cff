package io.chaintally.app;

import com.clickhouse.client.api.Client;
import com.google.common.base.Ticker;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.chaintally.chains.Scope;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.evm.BalanceReader;
import io.chaintally.ingest.evm.EvmSource;
import io.chaintally.ingest.evm.Suspects;
import io.chaintally.ingest.evm.audit.EvmAuditor;
import io.chaintally.ingest.evm.audit.Pace;
import io.chaintally.ingest.evm.audit.Recheck;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RpcClient;
import java.util.function.Function;
import java.util.function.Supplier;

/** Joins a family's auditor to the index that it checks. */
final class Audits {
  private Audits() {}

  static Function<Client, Auditor> evm(
      String network, RpcClient rpc, Suspects suspects, Scope scope, Supplier<EvmSource> source) {
    Multiset<Long> rewinds = HashMultiset.create();
    return clickHouse -> {
      Auditor audits =
          new EvmAuditor(
              new BalanceReader(rpc.at(Priority.BACKGROUND)),
              () -> StoredListing.current(clickHouse, network),
              suspects,
              Pace.of(rpc.providers()),
              Ticker.systemTicker());
      return scope.isFull()
          ? audits
          : new Recheck(
              audits,
              () -> StoredListing.current(clickHouse, network),
              () -> source.get().secondFetch(),
              rewinds);
    };
  }
}
