package io.chaintally.app.served;

import io.chaintally.api.Network;
import io.chaintally.api.server.ApiSettings;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.testing.OtherApi;
import io.chaintally.app.testing.Scrape;
import io.chaintally.app.testing.Stack;
import io.chaintally.chains.Scope;
import io.chaintally.chains.evm.EvmFormat;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;

/** An API with settings of a test's choice, over an EVM network's tables. */
public record Served(OtherApi api) implements AutoCloseable {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static Served of(String network, ApiSettings settings) {
    return of(Stack.platform().services().reader(), network, settings);
  }

  static Served of(ClickHouseLogin login, String network, ApiSettings settings) {
    return new Served(
        new OtherApi(
            login.connect(),
            settings,
            new Network(network, new EvmFormat(), false, Scope.FULL, null)));
  }

  static HttpRequest.Builder request(String url, String... headers) {
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url));
    return headers.length == 0 ? request : request.headers(headers);
  }

  public static HttpResponse<String> send(HttpRequest.Builder request) {
    return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
  }

  String url() {
    return api.url();
  }

  HttpResponse<String> get(String path, String... headers) {
    return start(path, headers).join();
  }

  CompletableFuture<HttpResponse<String>> start(String path, String... headers) {
    return HTTP.sendAsync(
        request(url() + path, headers).build(), HttpResponse.BodyHandlers.ofString());
  }

  Scrape metrics() throws IOException {
    return Scrape.of(url());
  }

  void awaitOpen(int count, String kind) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> metrics().shows(count, "http_open", "kind=" + kind));
  }

  @Override
  public void close() {
    api.close();
  }
}
