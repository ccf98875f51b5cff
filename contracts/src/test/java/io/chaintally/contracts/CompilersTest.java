package io.chaintally.contracts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilersTest {
  /** The SHA-256 of "abc", from FIPS 180. */
  private static final String HASH =
      "0xba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  private static final String LIST =
      """
      {"builds": [
        {"path": "nightly.js", "longVersion": "0.8.1-nightly.2021.1.1+commit.00000000", "sha256": "HASH"},
        {"path": "good.js", "longVersion": "0.8.1+commit.11111111", "sha256": "HASH"},
        {"path": "altered.js", "longVersion": "0.8.2+commit.22222222", "sha256": "HASH"},
        {"path": "good.js", "longVersion": "0.8.3+/../../escaped", "sha256": "HASH"}]}
      """
          .replace("HASH", HASH);

  @Test
  void aDownloadIsKeptOnlyWithItsPublishedHash(@TempDir Path folder) throws IOException {
    Map<String, String> files =
        Map.of("/bin/list.json", LIST, "/bin/good.js", "abc", "/bin/altered.js", "abd");
    List<String> asked = new CopyOnWriteArrayList<>();
    HttpServer mirror =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    mirror.createContext(
        "/",
        exchange -> {
          asked.add(exchange.getRequestURI().getPath());
          exchange.sendResponseHeaders(200, 0);
          exchange
              .getResponseBody()
              .write(files.getOrDefault(Iterables.getLast(asked), "").getBytes(UTF_8));
          exchange.close();
        });
    mirror.start();
    try {
      Compilers compilers =
          new Compilers(
              folder,
              HttpUrl.get("http://localhost:%d/bin/".formatted(mirror.getAddress().getPort())));

      assertThat(compilers.find("0.8.1")).hasContent("abc");
      assertThat(compilers.find("0.8.1+commit.11111111")).hasContent("abc");
      assertThatThrownBy(() -> compilers.find("0.8.1+commit.99999999"))
          .hasMessageContaining("is published");
      assertThatThrownBy(() -> compilers.find("0.8.2"))
          .hasMessageContaining("could not be downloaded");
      assertThatThrownBy(() -> compilers.find("0.8.3")).hasMessageContaining("is published");
      assertThat(folder.toFile().list()).containsExactly("soljson-v0.8.1+commit.11111111.js");
      assertThat(asked).containsExactly("/bin/list.json", "/bin/good.js", "/bin/altered.js");
    } finally {
      mirror.stop(0);
    }
  }

  @Test
  void withoutAMirrorOnlyTheFolderCounts(@TempDir Path folder) throws IOException {
    Compilers compilers = new Compilers(folder, null);
    assertThatThrownBy(compilers::check).hasMessageContaining("--solc-download");

    Files.createFile(folder.resolve("solc-emscripten-wasm32-v0.8.10+commit.fc410830.js"));
    compilers.check();
    assertThatThrownBy(() -> compilers.find("0.8.1"))
        .hasMessageContaining("It has: 0.8.10+commit.fc410830");
    assertThatThrownBy(() -> Target.of("../0.8.10", null, null, null))
        .isInstanceOf(Rejection.class);
  }
}
