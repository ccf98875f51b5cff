package io.chaintally.app.nft;

import com.google.common.util.concurrent.AtomicLongMap;
import io.chaintally.api.Metrics;
import io.chaintally.avro.NftState;
import io.chaintally.ingest.evm.nft.MetadataReader;
import io.chaintally.ingest.evm.nft.NftSettings;
import io.chaintally.ingest.evm.nft.Wire;
import io.chaintally.ingest.rpc.RpcClient;

/** What a network's metadata worker is to do, and its figures. It outlives a worker that fails. */
public final class NftJob {
  private final RpcClient rpc;
  private final NftSettings settings;
  private final Wire wire;
  private final AtomicLongMap<NftState> attempts = AtomicLongMap.create();
  private volatile int collections;
  private volatile boolean working;

  /** Shares the pool of providers with ingest. */
  public NftJob(RpcClient rpc, NftSettings settings, Wire wire) {
    this.rpc = rpc;
    this.settings = settings;
    this.wire = wire;
  }

  public void collect(Metrics.Values network) {
    for (NftState state : NftState.values()) {
      network
          .with("state", state.name())
          .counter(
              "nft.attempts",
              attempts.get(state),
              "Attempts at an item's metadata, by the state that they left");
    }
    network.gauge("nft.collections.waiting", collections, "Collections with items to be tried");
    network.flag(
        "nft.paused", !working, "1 while the metadata worker waits for indexing, or is in trouble");
  }

  NftSettings settings() {
    return settings;
  }

  MetadataReader newReader() {
    return new MetadataReader(rpc, settings, wire);
  }

  void count(NftState state) {
    attempts.incrementAndGet(state);
  }

  void setCollections(int waiting) {
    collections = waiting;
  }

  void setWorking(boolean now) {
    working = now;
  }
}
