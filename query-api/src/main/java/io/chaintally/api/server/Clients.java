package io.chaintally.api.server;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import io.javalin.http.Context;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.List;
import org.eclipse.jetty.util.InetAddressSet;

/** Tells who sent a request. */
public final class Clients {
  private static final Splitter HOPS = Splitter.on(',').trimResults().omitEmptyStrings();

  /** All of an IPv4 address, and the /64 of an IPv6 one, which one subscriber has whole. */
  private static final int NAME_BYTES = 8;

  static final String ATTRIBUTE = "client";

  private final InetAddressSet proxies = new InetAddressSet();

  Clients(List<String> trustedProxies) {
    proxies.addAll(trustedProxies);
  }

  /** The sender of a request that the throttle has admitted. */
  public static String of(Context context) {
    return requireNonNull(context.attribute(ATTRIBUTE));
  }

  /** Whether it is an address, or a range such as 10.0.0.0/8. */
  public static boolean isRange(String text) {
    try {
      // Jetty would look a name up.
      return InetAddresses.isInetAddress(text.replaceFirst("/\\d{1,3}$", ""))
          && new InetAddressSet().add(text);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /**
   * Names the nearest sender that is no trusted proxy. What lies further left may be made up.
   *
   * @param forwardedFor the X-Forwarded-For headers, joined by commas
   */
  String name(InetAddress peer, String forwardedFor) {
    InetAddress sender = peer;
    for (String hop : Lists.reverse(HOPS.splitToList(forwardedFor))) {
      if (!proxies.test(sender)) {
        break;
      }
      try {
        sender = InetAddresses.forString(HostAndPort.fromString(hop).getHost());
      } catch (IllegalArgumentException notAnAddress) {
        break;
      }
    }
    byte[] address = sender.getAddress();
    return HexFormat.of().formatHex(address, 0, Math.min(address.length, NAME_BYTES));
  }
}
