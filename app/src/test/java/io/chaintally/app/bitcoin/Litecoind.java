package io.chaintally.app.bitcoin;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.app.embedded.Ports;
import io.chaintally.app.testing.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** A real Litecoin node in regtest. It connects to nobody, and only its cookie lets one in. */
final class Litecoind implements AutoCloseable {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(2)).build();

  private final Path folder;
  private final int port = Ports.anyFree().api();
  private Program process;

  Litecoind(Path folder) throws IOException {
    this.folder = folder;
    process = start("-txindex=0");
    call("createwallet", "test");
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  Path cookie() {
    return folder.resolve("regtest/.cookie");
  }

  /** It then has another cookie, and an index of its transactions. */
  void restart() throws IOException, InterruptedException {
    call("stop");
    process.awaitSuccess();
    process = start("-txindex=1");
    call("loadwallet", "test");
  }

  @CanIgnoreReturnValue
  JsonNode call(String method, Object... parameters) throws IOException {
    Request request =
        new Request.Builder()
            .url(url())
            .header(
                "Authorization",
                "Basic " + Base64.getEncoder().encodeToString(Files.readAllBytes(cookie())))
            .post(
                RequestBody.create(
                    JSON.writeValueAsBytes(
                        Map.of("id", 0, "method", method, "params", parameters))))
            .build();
    try (Response response = HTTP.newCall(request).execute()) {
      JsonNode answer = JSON.readTree(response.body().bytes());
      if (!response.isSuccessful()) {
        throw new IOException(method + " failed: " + answer);
      }
      return answer.get("result");
    }
  }

  @Override
  public void close() {
    process.close();
  }

  private Program start(String option) throws IOException {
    Program started =
        new Program(
            folder,
            Map.of(),
            List.of(
                "litecoind",
                "-regtest",
                "-datadir=" + folder,
                "-listen=0",
                "-connect=0",
                "-dnsseed=0",
                "-rpcport=" + port,
                "-rpcbind=127.0.0.1",
                "-rpcallowip=127.0.0.1",
                "-fallbackfee=0.0001",
                "-keypool=20",
                // It does not stop before its idle connections have timed out.
                "-rpcservertimeout=1",
                option));
    started.awaitText("Done loading");
    return started;
  }
}
