package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.chaintally.app.testing.Chaintally;
import io.chaintally.simnode.bitcoin.BitcoinChain;
import io.chaintally.simnode.bitcoin.BitcoinConfig;
import io.chaintally.simnode.bitcoin.BitcoinNode;
import io.chaintally.simnode.bitcoin.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell in a process of its own, on a pseudo-terminal that Python opens. */
class WalletShellTest {
  /** Copies keys to the terminal and the screen back, and ends as the program does. */
  private static final String TERMINAL =
      """
      import fcntl, os, pty, struct, sys, termios, threading
      pid, terminal = pty.fork()
      if pid == 0:
          fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack('HHHH', 50, 250, 0, 0))
          os.execve(sys.argv[1], sys.argv[1:], dict(os.environ, TERM='xterm'))
      def copy(source, target):
          try:
              while data := os.read(source, 4096):
                  os.write(target, data)
          except OSError:
              pass
      threading.Thread(target=copy, args=(0, terminal), daemon=True).start()
      copy(terminal, 1)
      os._exit(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
      """;

  private static final String PROMPT = "bitcoin-regtest> ";
  private static final String UP = "\u001bOA";
  private static final String CTRL_C = "\u0003";
  private static final String CTRL_D = "\u0004";

  @TempDir Path folder;
  private Process shell;
  private int seen;

  @AfterEach
  void stop() {
    shell.descendants().forEach(ProcessHandle::destroyForcibly);
    shell.destroyForcibly();
  }

  @Test
  void itCompletesRemembersPrefetchesAndSharesItsBook() throws Exception {
    BitcoinChain chain = new BitcoinChain(BitcoinConfig.small(7));
    chain.mine(20);
    List<String> addresses = chain.busiest(Script.Kind.SCRIPTHASH, 2);
    String mine = addresses.get(0);
    WalletUser user = new WalletUser(folder.resolve("wallet.db"));
    Path history = Files.writeString(folder.resolve("wallet.db.history"), "1:set --sort size\n");
    try (BitcoinNode esplora = BitcoinNode.esplora(chain)) {
      user.does("use", "bitcoin-regtest", "--provider", "esplora=" + esplora.url());
      start("wallet", "--book", user.book().toString());
      awaitText(PROMPT);

      enter(UP, "Order: size");
      enter("OWN\t" + mine + " Zoë's Savings!", mine + " is owned.");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> user.runs("neighbours", "--offline").status() == 0);

      user.does("foreign", addresses.get(1), "Savings of Bob");
      type("balance savings\t");
      awaitText("Savings of Bob");
      type(CTRL_C);
      awaitText(PROMPT);
      enter("describe ZOË\tCold storage", mine + ": Cold storage");
      enter(
          "unmark " + addresses.get(1).substring(0, 12).toLowerCase(Locale.ROOT) + "\t",
          addresses.get(1) + " is unmarked.");
      enter("balance --form\tjs\t", "\"height\" : 20");
      enter("blance", "Did you mean");
      enter("help import-lnd", "listunspent");
      type(CTRL_D);

      assertThat(shell.waitFor(1, TimeUnit.MINUTES)).isTrue();
    }
    assertThat(shell.exitValue()).isZero();
    assertThat(user.does("notes")).contains("Cold storage", "Savings of Bob");
    assertThat(history).content(UTF_8).contains("Zoë's Savings!");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(history)))
        .isEqualTo("rw-------");
  }

  private void start(String... words) throws IOException {
    List<String> command = new ArrayList<>(List.of("python3", "-c", TERMINAL));
    command.addAll(Chaintally.java(Main.class));
    command.addAll(List.of(words));
    shell =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("screen").toFile())
            .start();
  }

  private void enter(String keys, String answer) throws IOException {
    type(keys + "\r");
    awaitText(answer);
    awaitText(PROMPT);
  }

  private void type(String keys) throws IOException {
    shell.getOutputStream().write(keys.getBytes(UTF_8));
    shell.getOutputStream().flush();
  }

  private void awaitText(String text) {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(20))
        .untilAsserted(
            () -> {
              String screen = new String(Files.readAllBytes(folder.resolve("screen")), UTF_8);
              assertThat(screen.substring(seen)).contains(text);
              seen = screen.indexOf(text, seen) + text.length();
            });
  }
}
