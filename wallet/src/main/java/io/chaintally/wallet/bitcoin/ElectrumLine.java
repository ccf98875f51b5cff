package io.chaintally.wallet.bitcoin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Throwables;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RpcError;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import okhttp3.HttpUrl;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** One connection to an Electrum server: JSON-RPC, a message a line, one call at a time. */
final class ElectrumLine implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5_000;
  private static final int SILENCE_MILLIS = 60_000;
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The server's own answer to a call, after which the connection is still good. */
  static final class Refusal extends NodeException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
      super("answered: " + RpcError.printable(message));
    }
  }

  private final HttpUrl url;
  private volatile @Nullable Socket socket;
  private @Nullable JsonParser input;
  private long id;

  ElectrumLine(Endpoint endpoint) {
    url = endpoint.url();
  }

  synchronized JsonNode call(String method, Object... params) {
    boolean wasOpen = socket != null;
    try {
      if (!wasOpen) {
        connect();
      }
      return exchange(method, params);
    } catch (IOException e) {
      close();
      // Servers drop idle connections.
      if (wasOpen && !(e instanceof SocketTimeoutException)) {
        return call(method, params);
      }
      throw new NodeException(
          "did not answer (%s)"
              .formatted(
                  RpcError.printable(String.valueOf(Throwables.getRootCause(e).getMessage()))),
          e);
    }
  }

  @Override
  public void close() {
    Socket open = socket;
    socket = null;
    IOUtils.closeQuietly(open);
  }

  private void connect() throws IOException {
    Socket plain = new Socket();
    socket = plain;
    input = null;
    plain.connect(new InetSocketAddress(url.host(), url.port()), CONNECT_MILLIS);
    plain.setSoTimeout(SILENCE_MILLIS);
    plain.setTcpNoDelay(true);
    if (url.isHttps()) {
      SSLSocketFactory factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
      SSLSocket secure = (SSLSocket) factory.createSocket(plain, url.host(), url.port(), true);
      SSLParameters parameters = secure.getSSLParameters();
      parameters.setEndpointIdentificationAlgorithm("HTTPS");
      secure.setSSLParameters(parameters);
      socket = secure;
    }
    try {
      exchange("server.version", "chaintally", "1.4");
    } catch (Refusal e) {
      close();
      throw e;
    }
  }

  private JsonNode exchange(String method, Object... params) throws IOException {
    Socket open = socket;
    if (open == null) {
      throw new NodeException("stopping");
    }
    Map<String, Object> request =
        Map.of("jsonrpc", "2.0", "id", ++id, "method", method, "params", List.of(params));
    open.getOutputStream().write((JSON.writeValueAsString(request) + "\n").getBytes(UTF_8));
    if (input == null) {
      input = JSON.createParser(new InputStreamReader(open.getInputStream(), UTF_8));
    }
    while (true) {
      JsonNode message = JSON.readTree(input);
      if (message == null) {
        throw new EOFException("it closed the connection");
      }
      // What has no id is news of a block.
      if (message.hasNonNull("error")) {
        JsonNode error = message.get("error");
        throw new Refusal(error.isTextual() ? error.asText() : error.path("message").asText());
      } else if (message.path("id").asLong() == id) {
        return message.path("result");
      }
    }
  }
}
