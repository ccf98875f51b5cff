package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.chaintally.app.embedded.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SessionTest {
  @Test
  void aThrottledQuestionIsAskedAgain() throws IOException {
    AtomicInteger asked = new AtomicInteger();
    HttpServer api =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    api.createContext(
        "/api/v1/networks",
        exchange -> {
          try (exchange) {
            exchange.getResponseHeaders().add("Retry-After", "0");
            exchange.sendResponseHeaders(asked.incrementAndGet() < 3 ? 429 : 200, 0);
            exchange
                .getResponseBody()
                .write("{\"data\": [{\"name\": \"base\", \"chain\": \"evm\"}]}".getBytes(UTF_8));
          }
        });
    api.start();
    try (Session session =
        Session.toUrl("http://" + Ports.LOOPBACK + ":" + api.getAddress().getPort())) {
      assertThat(session.networks()).isEqualTo(Map.of("base", "evm"));
      assertThat(asked).hasValue(3);
    } finally {
      api.stop(0);
    }
  }
}
