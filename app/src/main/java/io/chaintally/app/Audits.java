package io.chaintally.app;

import com.clickhouse.client.api.Client;
import io.chaintally.ingest.Auditor;
import io.chaintally.ingest.rpc.RpcClient;

/** Joins a family's auditor to the index that it checks. */
final class Audits {
  private Audits() {}

  @SuppressWarnings("UnusedVariable")
  static Auditor evm(String network, RpcClient rpc, Client clickHouse) {
    return Auditor.NONE;
  }
}
