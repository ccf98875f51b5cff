package io.chaintally.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Closer;
import io.chaintally.simnode.evm.EvmChain;
import io.chaintally.simnode.evm.TokenKind;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** How soon a new block reaches the last of many listeners. */
record EventsTrial(Following chaintally, EvmChain chain) {
  private static final int LISTENERS = 1_000;
  private static final int BLOCKS = 21;

  /** One in ten follows the busiest token, and each of the others one of its holders. */
  void run() throws Exception {
    String token = chain.head().tokens(TokenKind.ERC20).get(0).address();
    List<String> holders =
        List.copyOf(chain.head().balances().getOrDefault(token, Map.of()).keySet());
    Random random = new Random(1);
    try (Closer sockets = Closer.create()) {
      List<BufferedReader> listeners = new ArrayList<>();
      for (int i = 0; i < LISTENERS; i++) {
        String filter =
            i % 10 == 0 ? "token=" + token : "address=" + holders.get(i % holders.size());
        listeners.add(listen(filter, sockets));
      }
      Timings fromNode = new Timings();
      Timings fromApi = new Timings();
      for (int i = 0; i < BLOCKS; i++) {
        Thread.sleep(300 + random.nextInt(1_000));
        chain.mine(1);
        fromNode.time(
            () -> {
              chaintally.awaitHeight(chain.height(), Duration.ofMillis(10));
              return fromApi.time(() -> receiveHead(listeners));
            });
      }
      String all = "until %,d listeners have it".formatted(LISTENERS);
      ApiBenchmark.print("From a new block at the node " + all, fromNode);
      ApiBenchmark.print("From when the API shows it " + all, fromApi);
    }
  }

  private int receiveHead(List<BufferedReader> listeners) throws IOException {
    for (BufferedReader listener : listeners) {
      skipPast("event: block", listener);
      String data = listener.readLine();
      checkState(data.contains(chain.head().hash()), "A listener got %s", data);
    }
    return listeners.size();
  }

  private BufferedReader listen(String filter, Closer sockets) throws IOException {
    Socket socket =
        sockets.register(new Socket(chaintally.api().getHost(), chaintally.api().getPort()));
    // Version 1.0 has no chunks.
    String request = "GET " + Following.PREFIX + "/events?" + filter + " HTTP/1.0\r\n\r\n";
    socket.getOutputStream().write(request.getBytes(UTF_8));
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    skipPast("event: ready", lines);
    return lines;
  }

  private static void skipPast(String wanted, BufferedReader lines) throws IOException {
    for (String line = lines.readLine(); !wanted.equals(line); line = lines.readLine()) {
      checkState(line != null && !line.equals("event: reset"), "A stream broke off");
    }
  }
}
