package io.chaintally.simnode.evm;

import io.chaintally.simnode.Faults;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcHandler;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;

/** Serves a chain over JSON-RPC on loopback. Several nodes can serve the same chain. */
public final class EvmNode implements AutoCloseable {
  private final EvmChain chain;
  private final Faults faults;
  private final BlockAnswers answers;
  private final EvmMethods methods;
  private final JsonRpcServer server;

  private EvmNode(EvmChain chain, NodeOptions options, int port) {
    this.chain = chain;
    faults = new Faults(chain.config().seed());
    answers = new BlockAnswers(chain.config().chainId());
    methods = new EvmMethods(chain, answers, options);
    server = new JsonRpcServer(methods, faults, port);
  }

  public static EvmNode start(EvmChain chain) {
    return start(chain, NodeOptions.defaults());
  }

  public static EvmNode start(EvmChain chain, NodeOptions options) {
    return start(chain, options, 0);
  }

  /** Port 0 takes a free one. */
  public static EvmNode start(EvmChain chain, NodeOptions options, int port) {
    return new EvmNode(chain, options, port);
  }

  public URI url() {
    return server.url();
  }

  /** Its methods, for a server that stands in front of it as a provider's gateway does. */
  public RpcHandler handler() {
    return methods;
  }

  public Faults faults() {
    return faults;
  }

  /** Applies from the next call on. */
  public void setOptions(NodeOptions options) {
    methods.setOptions(options);
  }

  /**
   * Writes the large answers about every block so far into a folder, and serves them from there, so
   * that the node takes almost no CPU from what is being measured.
   */
  public void prerender(Path folder) throws IOException {
    answers.prerender(chain.query(history -> history.range(0, Long.MAX_VALUE)), folder);
  }

  @Override
  public void close() {
    server.close();
  }
}
