package io.chaintally.ingest.evm.nft;

import java.net.InetSocketAddress;
import java.util.function.UnaryOperator;
import okhttp3.Dns;

/**
 * The way to other machines. Tests put their own in its place, so that nothing leaves them.
 *
 * @param route where a socket really connects to, once its address has been allowed
 */
public record Wire(Dns resolver, UnaryOperator<InetSocketAddress> route) {
  public static final Wire SYSTEM = new Wire(Dns.SYSTEM, UnaryOperator.identity());
}
