package io.chaintally.api.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientsTest {
  private final Clients clients = new Clients(List.of("10.0.0.0/8", "::1"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1 | 192.0.2.2                     | 192.0.2.1
          10.0.0.1  | 192.0.2.2                     | 192.0.2.2
          10.0.0.1  | 192.0.2.3, 192.0.2.2, 10.9.9.9 | 192.0.2.2
          ::1       | 192.0.2.2:4711                | 192.0.2.2
          10.0.0.1  | [2001:db8::1]:4711            | 2001:db8::1
          10.0.0.1  | ::ffff:192.0.2.2              | 192.0.2.2
          10.0.0.1  | 192.0.2.2, unknown            | 10.0.0.1
          10.0.0.1  | 2001:db8::1:2:3:4             | 2001:db8::ffff:0:0:1
          """)
  void theClientIsTheNearestSenderThatIsNoProxy(String peer, String forwarded, String client) {
    assertThat(name(peer, forwarded)).isEqualTo(name(client, ""));
  }

  @Test
  void neighboursAreToldApart() {
    assertThat(List.of("192.0.2.1", "192.0.2.2", "2001:db8::1", "2001:db8:0:1::1", "c000:201::"))
        .map(peer -> name(peer, ""))
        .doesNotHaveDuplicates();
  }

  @Property(seed = "7", tries = 200)
  void nothingThatAClientPutsInFrontChangesItsName(@ForAll String madeUp) {
    assertThat(name("10.0.0.1", madeUp + ", 192.0.2.2")).isEqualTo(name("192.0.2.2", ""));
  }

  @Test
  void onlyAddressesAndRangesAreProxies() {
    assertThat(List.of("127.0.0.1", "10.0.0.0/8", "fd00::/8", "::1")).allMatch(Clients::isRange);
    assertThat(List.of("", "localhost", "10.0.0.0/33", "10.0.0.0/", "*"))
        .noneMatch(Clients::isRange);
  }

  private String name(String peer, String forwarded) {
    return clients.name(InetAddresses.forString(peer), forwarded);
  }
}
