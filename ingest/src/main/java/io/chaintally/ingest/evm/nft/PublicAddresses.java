package io.chaintally.ingest.evm.nft;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.net.InetAddresses;
import java.math.BigInteger;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Tells the addresses of the public internet from those that a stranger's URI must not reach. */
final class PublicAddresses {
  private record Block(BigInteger first, int bytes, int prefix) {
    static Block of(String cidr) {
      List<String> parts = Splitter.on('/').splitToList(cidr);
      byte[] first = InetAddresses.forString(parts.get(0)).getAddress();
      return new Block(new BigInteger(1, first), first.length, Integer.parseInt(parts.get(1)));
    }

    boolean has(byte[] address) {
      return address.length == bytes
          && new BigInteger(1, address).xor(first).bitLength() <= bytes * Byte.SIZE - prefix;
    }
  }

  /** All other IPv6 is local, multicast, unassigned, or IPv4 in a mapped or compatible form. */
  private static final Block GLOBAL_UNICAST = Block.of("2000::/3");

  /** Where a network without IPv4 finds the IPv4 hosts. */
  private static final Block NAT64 = Block.of("64:ff9b::/96");

  private static final ImmutableList<Block> RESERVED =
      Stream.of(
              "0.0.0.0/8",
              "10.0.0.0/8",
              "100.64.0.0/10",
              "127.0.0.0/8",
              // Azure's platform services, which each of its machines reaches privately.
              "168.63.129.16/32",
              "169.254.0.0/16",
              "172.16.0.0/12",
              "192.0.0.0/24",
              "192.0.2.0/24",
              "192.88.99.0/24",
              "192.168.0.0/16",
              "198.18.0.0/15",
              "198.51.100.0/24",
              "203.0.113.0/24",
              "224.0.0.0/3",
              // With Teredo, which like 6to4 in 2002::/16 tunnels to any IPv4 address.
              "2001::/23",
              "2001:db8::/32",
              "2002::/16",
              "3fff::/20")
          .map(Block::of)
          .collect(ImmutableList.toImmutableList());

  private PublicAddresses() {}

  static boolean has(InetAddress address) {
    return !(address instanceof Inet6Address six && InetAddresses.isIsatapAddress(six))
        && has(address.getAddress());
  }

  private static boolean has(byte[] address) {
    if (NAT64.has(address)) {
      return has(Arrays.copyOfRange(address, 12, 16));
    }
    return (address.length == 4 || GLOBAL_UNICAST.has(address))
        && RESERVED.stream().noneMatch(block -> block.has(address));
  }
}
