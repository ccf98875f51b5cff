package io.chaintally.app.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A listener that reads only when it is asked to, and has little room in its socket. */
public final class EventStream implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  public record Event(String id, String name, JsonNode data) {}

  private final Socket socket = new Socket();
  private final BufferedReader lines;

  public EventStream(String url, String... headers) throws IOException {
    URI uri = URI.create(url);
    socket.setReceiveBufferSize(16 << 10);
    socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
    // Version 1.0 has no chunks.
    StringBuilder request = new StringBuilder("GET " + url + " HTTP/1.0\r\n");
    List.of(headers).forEach(header -> request.append(header).append("\r\n"));
    socket.getOutputStream().write((request + "\r\n").getBytes(UTF_8));
    lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    assertThat(lines.readLine()).contains(" 200 ");
    assertThat(fields().get("Content-Type")).startsWith("text/event-stream");
  }

  public Event next() throws IOException {
    Map<String, String> fields = fields();
    return fields.containsKey("data")
        ? new Event(fields.get("id"), fields.get("event"), JSON.readTree(fields.get("data")))
        : next();
  }

  /** With the one that matches. */
  public List<Event> until(Predicate<Event> last) throws IOException {
    List<Event> events = new ArrayList<>();
    do {
      events.add(next());
    } while (!last.test(events.get(events.size() - 1)));
    return events;
  }

  public List<Event> untilBlock(String hash) throws IOException {
    return until(event -> event.data().path("hash").asText().equals(hash));
  }

  private Map<String, String> fields() throws IOException {
    assertThat(Thread.interrupted()).as("the test's time is up").isFalse();
    Map<String, String> fields = new HashMap<>();
    for (String line = lines.readLine(); !line.isEmpty(); line = lines.readLine()) {
      int colon = line.indexOf(':');
      fields.put(line.substring(0, colon), line.substring(colon + 1).strip());
    }
    return fields;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
