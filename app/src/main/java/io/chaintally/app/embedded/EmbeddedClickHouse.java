package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.core.type.TypeReference;
import com.google.common.collect.Maps;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.xml.XmlEscapers;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.commons.text.StringSubstitutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real ClickHouse engine in a child process, which ends when this one does. */
public final class EmbeddedClickHouse implements AutoCloseable {
  public enum User {
    SINK,
    API,
    ANALYST;

    String login() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(EmbeddedClickHouse.class);

  private final Ports ports;
  private final Map<String, String> passwords;
  private final Path log;
  private final Path directory;
  private volatile Process process;
  private boolean closed;

  /** Starts the engine without waiting for it. */
  public EmbeddedClickHouse(Path directory, Ports ports) throws IOException, InterruptedException {
    this.ports = ports;
    Files.createDirectories(directory);
    passwords = passwords(directory.resolve("passwords.json"));
    write(
        directory.resolve("users.xml"),
        Maps.transformValues(
            passwords, each -> Hashing.sha256().hashString(each, UTF_8).toString()));
    write(
        directory.resolve("config.xml"),
        Map.of(
            "path", directory.toAbsolutePath().resolve("data").toString(),
            "host", ports.host(),
            "httpPort", Integer.toString(ports.clickHouse()),
            "nativePort", Integer.toString(ports.clickHouseNative())));
    this.directory = directory;
    log = directory.resolve("engine.log");
    process = launch();
  }

  /** From then on, an engine that ends is started again. */
  public void awaitReady() throws InterruptedException {
    setUp();
    Thread watcher = new Thread(this::keepAlive, "clickhouse");
    watcher.setDaemon(true);
    watcher.start();
  }

  private void keepAlive() {
    for (long pause = 100; ; ) {
      try {
        process.waitFor();
        Failure ended = exitFailure();
        Thread.sleep(pause);
        pause = Math.min(pause * 4, 30_000);
        synchronized (this) {
          if (closed) {
            return;
          }
          LOG.warn("Starting ClickHouse again. {}", ended.getMessage());
          process = launch();
        }
        setUp();
        pause = 100;
      } catch (IOException | RuntimeException e) {
        process.destroyForcibly();
      } catch (InterruptedException e) {
        return;
      }
    }
  }

  private Process launch() throws IOException, InterruptedException {
    // This engine saves workloads and never loads them again, so they are made anew at each start.
    Path workloads = Files.createDirectories(directory.resolve("data/workload"));
    MoreFiles.deleteDirectoryContents(workloads, RecursiveDeleteOption.ALLOW_INSECURE);
    return Chdb.python(
        new ProcessBuilder().directory(directory.toFile()).redirectOutput(log.toFile()),
        "-I",
        "-c",
        Chdb.resource("launch_clickhouse.py"),
        Chdb.locate().toString());
  }

  private void setUp() throws InterruptedException {
    while (!listens()) {
      if (process.waitFor(20, TimeUnit.MILLISECONDS)) {
        throw exitFailure();
      }
    }
    try (Client client = login(User.SINK).connect()) {
      // Whatever analysts run, half of the cores stay with the pipeline.
      double cores = Runtime.getRuntime().availableProcessors() / 2.0;
      client.queryAll("CREATE RESOURCE cpu (MASTER THREAD, WORKER THREAD)");
      client.queryAll("CREATE WORKLOAD all");
      client.queryAll("CREATE WORKLOAD analysts IN all SETTINGS max_cpus = " + cores);
    }
  }

  public ClickHouseLogin login(User user) {
    return new ClickHouseLogin(
        ports.url(ports.clickHouse()),
        ports.clickHouseNative(),
        user.login(),
        requireNonNull(passwords.get(user.login())));
  }

  public ProcessHandle process() {
    return process.toHandle();
  }

  @Override
  public synchronized void close() throws IOException {
    closed = true;
    process.getOutputStream().close();
    if (process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().isAlive()) {
      process.destroyForcibly();
    }
  }

  private boolean listens() {
    URI url = URI.create(ports.url(ports.clickHouse()));
    try (Socket socket = new Socket(InetAddress.getByName(url.getHost()), url.getPort())) {
      return socket.isConnected();
    } catch (IOException e) {
      return false;
    }
  }

  private Failure exitFailure() {
    String output;
    try {
      output = Chdb.lastLine(new String(Files.readAllBytes(log), UTF_8));
    } catch (IOException e) {
      output = "no output";
    }
    return new Failure(
        "ClickHouse ended with status %d (%s)".formatted(process.exitValue(), output),
        "See " + log);
  }

  private static void write(Path file, Map<String, String> values) throws IOException {
    StringSubstitutor substitutor =
        new StringSubstitutor(Maps.transformValues(values, XmlEscapers.xmlContentEscaper()::escape))
            .setDisableSubstitutionInValues(true);
    Files.writeString(file, substitutor.replace(Chdb.resource(String.valueOf(file.getFileName()))));
  }

  private static Map<String, String> passwords(Path file) {
    return PrivateFiles.read(file, new TypeReference<Map<String, String>>() {})
        .orElseGet(
            () -> {
              Map<String, String> made = new TreeMap<>();
              for (User user : User.values()) {
                made.put(user.login(), UUID.randomUUID().toString().replace("-", ""));
              }
              PrivateFiles.write(file, made);
              return made;
            });
  }
}
