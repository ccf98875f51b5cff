package io.chaintally.app.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.api.Host;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.Monitor;
import io.chaintally.app.NetworkPlan;
import io.chaintally.app.Pipeline;
import io.chaintally.app.Stage;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.chains.Moment;
import io.chaintally.chains.Scope;
import io.chaintally.ingest.IndexRange;
import io.chaintally.ingest.evm.EvmSettings;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Topics;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** One network indexed on the shared stack, and the ways in which users ask it. */
public final class Indexer implements AutoCloseable {
  private static final AtomicInteger NETWORKS = new AtomicInteger();
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(2)).build();

  /** What to index. Starting it again resumes the same network. */
  public static final class Setup {
    // With a hyphen, which SQL has to quote.
    private final String network = "test-" + NETWORKS.incrementAndGet();
    private String rpc;
    private @Nullable Moment from;
    private @Nullable Moment to;
    private @Nullable Path genesis;
    private int shards = 1;
    private Scope scope = Scope.FULL;
    private int reorgDepth = EvmSettings.DEFAULT_REORG_DEPTH;
    private Retention retention = Retention.DEFAULT;

    private Setup(Object rpc) {
      this.rpc = rpc.toString();
    }

    @CanIgnoreReturnValue
    public Setup rpc(Object url) {
      rpc = url.toString();
      return this;
    }

    @CanIgnoreReturnValue
    public Setup from(Object heightOrTime) {
      from = Moment.parse(heightOrTime.toString());
      return this;
    }

    @CanIgnoreReturnValue
    public Setup to(Object heightOrTime) {
      to = Moment.parse(heightOrTime.toString());
      return this;
    }

    @CanIgnoreReturnValue
    public Setup genesis(String json) throws IOException {
      genesis = Files.writeString(Stack.directory().resolve(network + "-genesis.json"), json);
      return this;
    }

    @CanIgnoreReturnValue
    public Setup shards(int count) {
      shards = count;
      return this;
    }

    @CanIgnoreReturnValue
    public Setup reorgDepth(int depth) {
      reorgDepth = depth;
      return this;
    }

    @CanIgnoreReturnValue
    public Setup retention(Retention kept) {
      retention = kept;
      return this;
    }

    @CanIgnoreReturnValue
    public Setup scope(Scope kept) {
      scope = kept;
      return this;
    }

    public String network() {
      return network;
    }

    public Indexer start() throws Exception {
      return new Indexer(plan());
    }

    public NetworkPlan plan() {
      return NetworkPlan.evm(
          network,
          new RpcClient(List.of(new Provider(rpc)), null),
          new EvmSettings(genesis, reorgDepth, Set.of(), scope),
          new IndexRange(from, to),
          shards,
          retention);
    }
  }

  public record Reply(int status, String contentType, JsonNode body) {}

  private final NetworkPlan plan;
  private final Pipeline pipeline;
  private final Monitor monitor;
  private final Monitor.Watch watch;
  private final ApiServer api;
  private final String apiUrl;

  public static Setup of(Object rpcUrl) {
    return new Setup(rpcUrl);
  }

  public Indexer(NetworkPlan plan) throws Exception {
    this(plan, 0);
  }

  public Indexer(NetworkPlan plan, long diskReserve) throws Exception {
    this.plan = plan;
    Platform platform = Stack.platform();
    Pipeline.Settings settings =
        new Pipeline.Settings(Stage.ALL, Stack.directory().resolve("state"), diskReserve, "");
    pipeline = new Pipeline(platform.services(), plan.name(), catalog -> plan, settings);
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(10))
        .until(pipeline::hasStarted);
    if (pipeline.failure().getNow(null) instanceof Exception refusal && !cameOnceRunning(refusal)) {
      pipeline.close();
      throw refusal;
    }
    monitor = new Monitor(platform.services(), settings, Host.DEFAULT_MAX_LAG);
    watch = monitor.watch(pipeline);
    monitor.setWaiting(null);
    Host host = monitor.expose();
    api =
        new ApiServer(
            platform.services().reader().connect(host.metrics().registry(), "api"),
            () -> List.of(plan.served()),
            plan.retention().versionGrace(),
            host,
            ApiSettings.DEFAULT.with(Access.PRIVATE));
    apiUrl = "http://" + Ports.LOOPBACK + ":" + api.start(Ports.LOOPBACK, 0);
  }

  public String network() {
    return plan.name();
  }

  /**
   * Such a failure can come before this fixture has seen the start, and is the test's to look at.
   */
  private static boolean cameOnceRunning(Exception failure) {
    return Stream.of(failure.getStackTrace())
        .anyMatch(frame -> frame.toString().contains(".Ingest.loop("));
  }

  public String apiUrl() {
    return apiUrl;
  }

  public Topics topics() {
    return Stack.platform().services().topics(plan.name(), plan.shards());
  }

  public Pipeline pipeline() {
    return pipeline;
  }

  /** Waits until the API shows this block as the newest. */
  public void awaitBlock(long height, String hash) {
    awaitUntil(
        () -> {
          JsonNode answer = ask("/blocks/" + height).body();
          return answer.path("indexedHeight").asLong(-1) == height
              && answer.at("/data/hash").asText().equals(hash);
        });
  }

  /** Waits for a condition, and fails at once with the error of a stage that stops. */
  public void awaitUntil(Callable<Boolean> condition) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInterval(Duration.ofMillis(30))
        .dontCatchUncaughtExceptions()
        .until(
            () -> {
              if (pipeline.failure().isDone()) {
                throw new AssertionError("A stage stopped", pipeline.failure().get());
              }
              return condition.call();
            });
  }

  /**
   * The reply, whatever its status.
   *
   * @param path under the network's prefix, with its query
   */
  public Reply ask(String path) {
    return askAt(apiUrl + "/api/v1/" + network() + path);
  }

  public static Reply askAt(String url) {
    Request request = new Request.Builder().url(url).build();
    try (Response response = HTTP.newCall(request).execute()) {
      return new Reply(
          response.code(), response.header("Content-Type"), JSON.readTree(response.body().bytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The answer, which must be a success. */
  public JsonNode get(String path) {
    Reply reply = ask(path);
    assertThat(reply.status()).as("%s gave %s", path, reply.body()).isEqualTo(200);
    return reply.body();
  }

  /** Rows as the analyst gets them, with every value as text and NULL as null. */
  public List<List<String>> sql(String query) {
    return sql(query, EmbeddedClickHouse.User.ANALYST);
  }

  public List<List<String>> sql(String query, EmbeddedClickHouse.User user) {
    return new Tables(Stack.platform().clickHouse().login(user), network()).sql(query);
  }

  public Tables tables() {
    return Tables.onStack(network());
  }

  @Override
  public void close() {
    api.close();
    watch.close();
    pipeline.close();
    monitor.close();
  }
}
