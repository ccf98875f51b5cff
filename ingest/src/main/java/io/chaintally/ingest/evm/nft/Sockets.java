package io.chaintally.ingest.evm.nft;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketAddress;
import javax.net.SocketFactory;

/**
 * Sockets that check the address as they connect. So it makes no difference whether it came from a
 * literal, a redirect or a name whose answer changes.
 */
final class Sockets extends SocketFactory {
  static final class Refused extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final Wire wire;
  private final boolean onlyPublic;

  Sockets(Wire wire, boolean onlyPublic) {
    this.wire = wire;
    this.onlyPublic = onlyPublic;
  }

  @Override
  public Socket createSocket() {
    // A plain socket would obey socksProxyHost.
    return new Socket(Proxy.NO_PROXY) {
      @Override
      public void connect(SocketAddress endpoint, int timeout) throws IOException {
        InetSocketAddress target = (InetSocketAddress) endpoint;
        if (onlyPublic && !isOutside(target.getAddress())) {
          throw new Refused();
        }
        super.connect(wire.route().apply(target), timeout);
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) throws Refused {
    throw new Refused();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort) throws Refused {
    throw new Refused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws Refused {
    throw new Refused();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws Refused {
    throw new Refused();
  }

  /** This machine's own public address would lead past its firewall. */
  private static boolean isOutside(InetAddress address) throws IOException {
    return PublicAddresses.has(address) && NetworkInterface.getByInetAddress(address) == null;
  }
}
