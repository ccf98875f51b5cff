package io.chaintally.ingest.evm.nft;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import okhttp3.HttpUrl;

/** These only look at addresses and text, and open no socket. */
class UriPropertiesTest {
  @Property(seed = "1", tries = 2000)
  void nothingThatTheJdkCallsLocalIsPublicInAnyForm(
      @ForAll("firstBytes") int first, @ForAll short rest) throws IOException {
    InetAddress plain = InetAddresses.fromInteger(first << 16 | (rest & 0xffff));
    boolean local =
        plain.isLoopbackAddress()
            || plain.isSiteLocalAddress()
            || plain.isLinkLocalAddress()
            || plain.isMulticastAddress()
            || plain.isAnyLocalAddress();
    byte[] mapped = ByteBuffer.allocate(16).putInt(8, 0xffff).put(12, plain.getAddress()).array();

    assertThat(local && PublicAddresses.has(plain)).isFalse();
    assertThat(PublicAddresses.has(Inet6Address.getByAddress(null, mapped, -1))).isFalse();
    assertThat(isPublic("64:ff9b::" + plain.getHostAddress()))
        .isEqualTo(PublicAddresses.has(plain));
  }

  @Provide
  Arbitrary<Integer> firstBytes() {
    return Arbitraries.oneOf(
        Arbitraries.integers().between(0, 0xffff),
        Arbitraries.of(0x0a00, 0x7f00, 0xa9fe, 0xac10, 0xac1f, 0xc0a8));
  }

  @Example
  void theNeighboursOfReservedBlocksArePublic() {
    assertThat(
            List.of(
                "9.255.255.255",
                "11.0.0.0",
                "100.63.255.255",
                "100.128.0.0",
                "172.15.255.255",
                "172.32.0.0",
                "223.255.255.255",
                "2001:200::1",
                "2600::1"))
        .allMatch(UriPropertiesTest::isPublic);
  }

  @Property(seed = "2", tries = 2000)
  void noPathLeavesItsContentId(@ForAll("paths") String path) {
    HttpUrl url;
    try {
      url = Gateway.ipfs("http://gateway.test/base/ipfs/").locate("cid/" + path);
    } catch (Miss refused) {
      assertThat(refused.kind()).isEqualTo(Miss.Kind.PERMANENT);
      return;
    }
    // As a careless server would read it.
    String decoded =
        url.uri()
            .getPath()
            .replace('\\', '/')
            .replaceAll(";[^/]*", "")
            .replaceAll("(?i)%2e", ".")
            .replaceAll("(?i)%2f", "/");
    assertThat(Path.of(decoded).normalize().startsWith("/base/ipfs/cid")).as(decoded).isTrue();
  }

  @Provide
  Arbitrary<String> paths() {
    return Arbitraries.of(
            ".", "..", "/", "/", "\\", "%2e", "%2E", "%2f", "%5c", "%25", "2e", "%", ";", "a", " ",
            "\t")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "3", tries = 300)
  void aDataUriGivesBackWhatTheJdkEncoded(@ForAll byte[] content) throws Miss {
    String escaped =
        URLEncoder.encode(new String(content, ISO_8859_1), ISO_8859_1).replace("+", "%20");

    assertThat(DataUri.content("data:," + escaped)).isEqualTo(content);
    assertThat(DataUri.content("data:;base64," + Base64.getMimeEncoder().encodeToString(content)))
        .isEqualTo(content);
  }

  private static boolean isPublic(String literal) {
    return PublicAddresses.has(InetAddresses.forString(literal));
  }
}
