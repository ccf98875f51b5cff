package io.chaintally.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.clickhouse.client.api.Client;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.api.Host;
import io.chaintally.api.Network;
import io.chaintally.api.server.Access;
import io.chaintally.api.server.ApiServer;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.Catalog;
import io.chaintally.app.DataFolder;
import io.chaintally.app.Endpoints;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import io.chaintally.app.embedded.Platform;
import io.chaintally.app.embedded.Ports;
import io.chaintally.schemas.Failure;
import io.chaintally.sink.Retention;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** A way to ask an instance: one that is running, or one that is opened just for this question. */
final class Session implements AutoCloseable {
  private static final Duration STARTUP = Duration.ofSeconds(60);
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int MAX_TRIES = 30;
  private static final int MAX_WAIT_SECONDS = 10;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final OkHttpClient http =
      new OkHttpClient.Builder()
          .readTimeout(Duration.ZERO)
          .addInterceptor(Session::patiently)
          .build();
  private final HttpUrl api;
  private final @Nullable ClickHouseLogin analyst;
  private final Closer opened;

  static Session toUrl(String url) {
    return new Session(url, null, Closer.create());
  }

  static Session toFolder(Path data) throws IOException, InterruptedException {
    if (!DataFolder.holdsData(data)) {
      throw new Failure(
          data + " holds no index yet",
          "Pass the folder of a run with --data, or its URL with --api");
    }
    for (Stopwatch waited = Stopwatch.createStarted(); waited.elapsed().compareTo(STARTUP) < 0; ) {
      DataFolder folder = DataFolder.tryOpen(data);
      if (folder != null) {
        return open(folder);
      }
      Optional<Endpoints> running = DataFolder.endpoints(data);
      if (running.isPresent()) {
        return new Session(running.get().api(), running.get().clickhouse(), Closer.create());
      }
      Thread.sleep(200);
    }
    throw new Failure("The Chaintally that uses " + data + " is not up yet", "Try again shortly");
  }

  private static Session open(DataFolder folder) throws IOException, InterruptedException {
    Closer opened = Closer.create();
    opened.register(folder::close);
    try {
      DataFolder.requireEmbeddedIndex(folder.path());
      Ports ports = Ports.anyFree();
      EmbeddedClickHouse clickHouse =
          new EmbeddedClickHouse(Platform.clickHouseDirectory(folder.path()), ports);
      opened.register(clickHouse::close);
      Client client = clickHouse.login(EmbeddedClickHouse.User.API).connect();
      ApiServer api =
          new ApiServer(
              client,
              () -> served(new Catalog(client)),
              Retention.DEFAULT.versionGrace(),
              Host.idle(),
              ApiSettings.DEFAULT.with(Access.PRIVATE));
      opened.register(api::close);
      String url = ports.url(api.start(ports.host(), 0));
      clickHouse.awaitReady();
      // Refuses tables of a newer version.
      served(new Catalog(client));
      return new Session(url, clickHouse.login(EmbeddedClickHouse.User.ANALYST), opened);
    } catch (RuntimeException e) {
      opened.close();
      throw e;
    }
  }

  @CanIgnoreReturnValue
  private static List<Network> served(Catalog catalog) {
    return catalog.all().entrySet().stream()
        .map(each -> each.getValue().served(each.getKey(), null))
        .toList();
  }

  private Session(String url, @Nullable ClickHouseLogin analyst, Closer opened) {
    HttpUrl parsed = HttpUrl.parse(url);
    if (parsed == null) {
      throw new Failure("--api is not a URL", "Pass it in the form http://localhost:8080");
    }
    api = parsed;
    this.analyst = analyst;
    this.opened = opened;
  }

  /** Waits as long as the API's throttle asks, and sends the request again. */
  private static Response patiently(Interceptor.Chain chain) throws IOException {
    Response response = chain.proceed(chain.request());
    for (int tries = 1; response.code() == TOO_MANY_REQUESTS && tries < MAX_TRIES; tries++) {
      Integer seconds = Ints.tryParse(Strings.nullToEmpty(response.header("Retry-After")));
      response.close();
      Uninterruptibles.sleepUninterruptibly(
          Duration.ofSeconds(seconds == null ? 1 : Math.min(seconds, MAX_WAIT_SECONDS)));
      response = chain.proceed(chain.request());
    }
    return response;
  }

  /** The chain family of each network, by name. */
  Map<String, String> networks() {
    Map<String, String> chains = new TreeMap<>();
    get(List.of("networks"), Map.of())
        .path("data")
        .forEach(each -> chains.put(each.path("name").asText(), each.path("chain").asText()));
    return chains;
  }

  /** Parameters that are null are left out. */
  JsonNode get(List<String> path, Map<String, ? extends @Nullable Object> parameters) {
    try (Response response = send(path, parameters, null)) {
      return JSON.readTree(response.body().byteStream());
    } catch (IOException e) {
      throw unanswered(e);
    }
  }

  /** A success whose body is still to be read. With an upload, the request is a POST. */
  Response send(
      List<String> path,
      Map<String, ? extends @Nullable Object> parameters,
      byte @Nullable [] upload) {
    HttpUrl.Builder url = api.newBuilder().addPathSegments("api/v1");
    path.forEach(url::addPathSegment);
    Maps.filterValues(parameters, Objects::nonNull)
        .forEach((name, value) -> url.addQueryParameter(name, String.valueOf(value)));
    Request.Builder request = new Request.Builder().url(url.build());
    if (upload != null) {
      request.post(RequestBody.create(upload));
    }
    try {
      Response response = http.newCall(request.build()).execute();
      if (!response.isSuccessful()) {
        JsonNode problem = JSON.readTree(response.body().bytes());
        throw new Failure(
            problem.path("detail").asText("The API answered HTTP " + response.code()));
      }
      return response;
    } catch (IOException e) {
      throw unanswered(e);
    }
  }

  private Failure unanswered(IOException cause) {
    return new Failure(
        "No Chaintally answers at %s:%d".formatted(api.host(), api.port()),
        "Start it, or pass its folder with --data",
        cause);
  }

  /** Runs a query as the analyst. The answer has a line of names, one of types, then the rows. */
  Response sql(String database, String query) throws IOException {
    if (analyst == null) {
      throw new Failure(
          "sql needs the analyst's login", "Pass the data folder with --data, not --api");
    }
    HttpUrl url =
        HttpUrl.get(analyst.url())
            .newBuilder()
            .addQueryParameter("database", database)
            // With outside services, the login may be one that can write.
            .addQueryParameter("readonly", "2")
            .addQueryParameter("default_format", SqlCommand.WIRE_FORMAT)
            .addQueryParameter("date_time_output_format", "iso")
            .addQueryParameter("output_format_json_validate_utf8", "1")
            .addQueryParameter("cancel_http_readonly_queries_on_client_close", "1")
            // So that an error comes in place of the rows, not after some of them.
            .addQueryParameter("wait_end_of_query", "1")
            .build();
    return http.newCall(
            new Request.Builder()
                .url(url)
                .header("Authorization", Credentials.basic(analyst.user(), analyst.password()))
                .post(RequestBody.create(query.getBytes(UTF_8)))
                .build())
        .execute();
  }

  @Override
  public void close() throws IOException {
    opened.close();
  }
}
