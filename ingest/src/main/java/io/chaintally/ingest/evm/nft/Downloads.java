package io.chaintally.ingest.evm.nft;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import okhttp3.Call;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Reads from hosts that strangers chose, within limits. Closing aborts the requests in flight. */
final class Downloads implements AutoCloseable {
  static final int MAX_REDIRECTS = 5;

  /** Besides 5xx. Files are often put up after the mint, and bot filters come and go. */
  private static final ImmutableSet<Integer> PASSING = ImmutableSet.of(403, 404, 408, 425);

  // Each has its own pool: a connection to a local gateway must not serve a stranger's URL.
  private final OkHttpClient toGateways;
  private final OkHttpClient toStrangers;
  private final HostLimits hosts;
  private final Duration timeout;

  Downloads(NftSettings settings, Wire wire) {
    toGateways = client(wire, false);
    toStrangers = client(wire, true);
    hosts = new HostLimits(settings.requestsPerHostSecond());
    timeout = settings.timeout();
  }

  /**
   * At most {@code limit + 1} bytes, counted after decompression.
   *
   * @param gateway the one that the URL is of, if any
   */
  byte[] get(HttpUrl first, @Nullable Gateway gateway, int limit) throws Miss {
    Stopwatch spent = Stopwatch.createUnstarted();
    HttpUrl url = first;
    Gateway via = gateway;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      String who = via == null ? "The host" : "The gateway";
      hosts.awaitTurn(url);
      Call call = call(url, via);
      call.timeout()
          .timeout(Math.max(1, timeout.minus(spent.elapsed()).toMillis()), TimeUnit.MILLISECONDS);
      spent.start();
      try (Response response = call.execute()) {
        if (response.isSuccessful()) {
          return response.body().byteStream().readNBytes(limit + 1);
        }
        url = redirectIn(response, who);
        via = via != null && via.keeps(first, url) ? via : null;
      } catch (IOException e) {
        throw explain(e, who);
      }
      spent.stop();
    }
    throw Miss.permanent("There are more than %d redirects.".formatted(MAX_REDIRECTS));
  }

  @Override
  public void close() {
    for (OkHttpClient client : List.of(toGateways, toStrangers)) {
      client.dispatcher().cancelAll();
      client.connectionPool().evictAll();
    }
  }

  private Call call(HttpUrl url, @Nullable Gateway via) throws Miss {
    if (via == null && url.port() < 1024 && url.port() != 80 && url.port() != 443) {
      throw Miss.permanent("The port belongs to another protocol.");
    }
    Request.Builder request = via == null ? new Request.Builder().url(url) : via.request(url);
    return (via == null ? toStrangers : toGateways)
        .newCall(request.header("User-Agent", "Chaintally").build());
  }

  private HttpUrl redirectIn(Response response, String who) throws Miss {
    int status = response.code();
    if (status == 429) {
      throw hosts.rest(response);
    }
    if (!response.isRedirect()) {
      String why = "%s answered HTTP %d.".formatted(who, status);
      throw status >= 500 || PASSING.contains(status) ? Miss.retryable(why) : Miss.permanent(why);
    }
    String location = response.header("Location");
    // Without the query, which for a gateway can be the operator's key.
    HttpUrl next =
        location == null
            ? null
            : response.request().url().newBuilder().query(null).build().resolve(location);
    if (next == null) {
      throw Miss.permanent(who + " redirected to something other than an HTTP URL.");
    }
    return next;
  }

  /** In words of our own, since an exception's would tell the public of our network. */
  private static Miss explain(IOException error, String who) {
    if (error instanceof Sockets.Refused
        && Stream.of(error.getSuppressed()).allMatch(Sockets.Refused.class::isInstance)) {
      return Miss.permanent("The host's address is not public.");
    }
    if (error instanceof UnknownHostException) {
      return Miss.retryable(who + "'s name has no address.");
    }
    if (error instanceof InterruptedIOException) {
      return Miss.retryable(who + " took too long.");
    }
    return Miss.retryable(
        who + (error instanceof SSLException ? " has no valid TLS." : " gave no whole answer."));
  }

  private static OkHttpClient client(Wire wire, boolean onlyPublic) {
    return new OkHttpClient.Builder()
        // A proxy would connect for us, to an address that we never see.
        .proxy(Proxy.NO_PROXY)
        .dns(wire.resolver())
        .socketFactory(new Sockets(wire, onlyPublic))
        .followRedirects(false)
        .connectTimeout(Duration.ofSeconds(5))
        .readTimeout(Duration.ZERO)
        .build();
  }
}
