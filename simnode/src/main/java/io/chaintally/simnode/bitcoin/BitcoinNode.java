package io.chaintally.simnode.bitcoin;

import io.chaintally.simnode.Faults;
import io.chaintally.simnode.JsonRpcServer;
import java.net.URI;
import java.util.Set;

/** Serves a chain on loopback, as a Core-style node or as Esplora. */
public final class BitcoinNode implements AutoCloseable {
  /** What sets a Core-style node apart from one of version 22 with its default settings. */
  public enum Trait {
    /** Verbosity 3, as from version 23. */
    PREVOUTS,
    TX_INDEX,
    /** It keeps only its last few blocks. */
    PRUNED
  }

  private final URI url;
  private final Faults faults;
  private final Lookups lookups;
  private final Runnable stop;

  private BitcoinNode(URI url, Faults faults, Lookups lookups, Runnable stop) {
    this.lookups = lookups;
    this.url = url;
    this.faults = faults;
    this.stop = stop;
  }

  public static BitcoinNode core(BitcoinChain chain, Trait... traits) {
    Faults faults = new Faults(1);
    JsonRpcServer server = new JsonRpcServer(new CoreMethods(chain, Set.of(traits)), faults, 0);
    return new BitcoinNode(server.url(), faults, new Lookups(chain), server::close);
  }

  public static BitcoinNode esplora(BitcoinChain chain) {
    Faults faults = new Faults(2);
    Lookups lookups = new Lookups(chain);
    Esplora server = new Esplora(chain, faults, lookups);
    return new BitcoinNode(server.url(), faults, lookups, server::close);
  }

  public URI url() {
    return url;
  }

  /** Those of Esplora's address routes. */
  public Lookups lookups() {
    return lookups;
  }

  public Faults faults() {
    return faults;
  }

  @Override
  public void close() {
    stop.run();
  }
}
