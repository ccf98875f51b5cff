package io.chaintally.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Chaintally;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class PortOptionsTest {
  @Test
  void loopbackIsClosedToOtherHostsUnlessItIsAdvertised() {
    assertThat(pick().advertised()).isNull();
    assertThat(pick("--listen=localhost").advertised()).isNull();
    assertThat(pick("--advertise=index.example").publicAddress(1)).hasToString("index.example:1");
    assertThat(pick("--advertise=2001:db8::1").publicAddress(1)).hasToString("[2001:db8::1]:1");
  }

  @Test
  void listeningEverywhereAdvertisesAnAddressOfThisMachine() throws Exception {
    Ports ports = pick("--listen=0.0.0.0");
    InetAddress advertised = InetAddress.getByName(ports.advertised());

    assertThat(NetworkInterface.getByInetAddress(advertised).isLoopback()).isFalse();
    assertThat(ports.url(1)).isEqualTo("http://127.0.0.1:1");
    assertThat(pick("--listen=" + ports.advertised()).advertised()).isEqualTo(ports.advertised());
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.0.0.0", "::", "host:9092", "http://host", "a,b", ""})
  void whatNoClientCouldConnectToIsNotAdvertised(String host) {
    assertThatThrownBy(() -> pick("--advertise", host))
        .isInstanceOf(Usage.class)
        .hasMessageContaining("--advertise");
  }

  private static Ports pick(String... options) {
    List<String> arguments = new ArrayList<>(Chaintally.FREE_PORTS);
    arguments.addAll(List.of(options));
    return CommandLine.populateCommand(new PortOptions(), arguments.toArray(String[]::new)).pick();
  }
}
