package io.chaintally.simnode.cosmos;

import io.chaintally.simnode.Faults;
import io.chaintally.simnode.JsonRpcServer;
import java.net.URI;

/** Serves a chain that has a block over CometBFT's RPC, on a free loopback port. */
public final class CosmosNode implements AutoCloseable {
  private final Faults faults;
  private final CosmosMethods methods;
  private final JsonRpcServer server;

  public CosmosNode(CosmosChain chain) {
    this(chain, CosmosNodeOptions.ARCHIVE);
  }

  public CosmosNode(CosmosChain chain, CosmosNodeOptions options) {
    faults = new Faults(chain.config().seed());
    methods = new CosmosMethods(chain, options);
    server = new JsonRpcServer(methods, faults, 0);
  }

  public URI url() {
    return server.url();
  }

  public Faults faults() {
    return faults;
  }

  /** Applies from the next call on. */
  public void setOptions(CosmosNodeOptions options) {
    methods.options = options;
  }

  @Override
  public void close() {
    server.close();
  }
}
