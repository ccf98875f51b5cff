package io.chaintally.simnode.hathor;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.Json;
import io.javalin.Javalin;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Serves an event queue on loopback, and for a simulated chain the HTTP routes that we ask. */
public final class HathorNode implements AutoCloseable {
  private static final String HOST = "127.0.0.1";

  /** What each message says of its origin. */
  public record Identity(String network, String peer, String stream) {
    public static final Identity USUAL =
        new Identity("simnet", "ab".repeat(32), "00000000-0000-4000-8000-000000000001");
  }

  private final Map<String, Subscriber> subscribers = new ConcurrentHashMap<>();
  private final Runnable onEvent = this::wakeAll;
  private final Dice dice = new Dice(1);
  private final AtomicLong sent = new AtomicLong();
  private final Javalin http;
  private volatile EventLog log;
  private volatile Identity identity;
  private volatile boolean hasWalletIndex = true;
  private double faultRate;

  public HathorNode(HathorChain chain) {
    this(chain.events(), Identity.USUAL, chain);
  }

  /** Only the socket, as hathor-core's own simulator of events. */
  public HathorNode(EventLog log, Identity identity) {
    this(log, identity, null);
  }

  private HathorNode(EventLog log, Identity identity, @Nullable HathorChain chain) {
    this.log = log;
    this.identity = identity;
    log.listeners().add(onEvent);
    http =
        Javalin.create(
                config -> {
                  config.startup.showJavalinBanner = false;
                  config.startup.showOldJavalinVersionWarning = false;
                  config.jetty.modifyWebSocketServletFactory(
                      factory -> factory.setIdleTimeout(Duration.ZERO));
                  addSocket(config.routes);
                  if (chain != null) {
                    addRoutes(config.routes, chain);
                  }
                })
            .start(HOST, 0);
  }

  public String url() {
    return "http://" + HOST + ":" + http.port();
  }

  /**
   * Spoils this share of the events: they are cut off, skipped or repeated, or break the socket.
   */
  public synchronized void injectFaults(double rate) {
    faultRate = rate;
  }

  public void dropWalletIndex() {
    hasWalletIndex = false;
  }

  /** Breaks every connection, and goes on with this queue. */
  public void restartAs(Identity newIdentity, EventLog newLog) {
    subscribers.values().forEach(Subscriber::cut);
    log.listeners().remove(onEvent);
    identity = newIdentity;
    log = newLog;
    log.listeners().add(onEvent);
    subscribers.values().forEach(Subscriber::cut);
  }

  /** How many events it has sent, to all clients. */
  public long eventsSent() {
    return sent.get();
  }

  @Override
  public void close() {
    log.listeners().remove(onEvent);
    subscribers.values().forEach(Subscriber::cut);
    http.stop();
  }

  int queueLength() {
    return log.size();
  }

  String message(int id) {
    sent.incrementAndGet();
    Identity own = identity;
    return "{\"type\":\"EVENT\",\"peer_id\":\""
        + own.peer()
        + "\",\"network\":\""
        + own.network()
        + "\",\"event\":"
        + log.get(id)
        + ",\"latest_event_id\":"
        + (log.size() - 1)
        + ",\"stream_id\":\""
        + own.stream()
        + "\"}";
  }

  synchronized @Nullable StreamFault drawFault() {
    return faultRate > 0 && dice.chance(faultRate)
        ? dice.pick(List.of(StreamFault.values()))
        : null;
  }

  private void wakeAll() {
    subscribers.values().forEach(Subscriber::wake);
  }

  private void addSocket(RoutesConfig routes) {
    routes.ws(
        "/v1a/event_ws",
        socket -> {
          socket.onConnect(
              client -> subscribers.put(client.sessionId(), new Subscriber(client, this)));
          socket.onMessage(
              client ->
                  requireNonNull(subscribers.get(client.sessionId())).receive(client.message()));
          socket.onError(unused -> {});
          socket.onClose(
              client ->
                  Optional.ofNullable(subscribers.remove(client.sessionId()))
                      .ifPresent(Subscriber::close));
        });
  }

  private void addRoutes(RoutesConfig routes, HathorChain chain) {
    routes.get(
        "/v1a/version",
        context ->
            context.result(
                Json.bytes(
                    Json.object()
                        .put("network", identity.network())
                        .put("reward_spend_min_blocks", chain.config().rewardLock()))));
    routes.get(
        "/v1a/thin_wallet/token",
        context ->
            fromIndex(context, describe(chain.token(String.valueOf(context.queryParam("id"))))));
    routes.get(
        "/v1a/thin_wallet/address_balance",
        context ->
            fromIndex(
                context,
                Json.object()
                    .put("success", true)
                    .set(
                        "tokens_data",
                        chain.sumsOf(String.valueOf(context.queryParam("address"))))));
  }

  private void fromIndex(Context context, JsonNode answer) {
    context.status(hasWalletIndex ? 200 : 503);
    context.result(Json.bytes(hasWalletIndex ? answer : Json.object().put("success", false)));
  }

  private static JsonNode describe(@Nullable CustomToken token) {
    ObjectNode answer = Json.object().put("success", token != null);
    return token == null
        ? answer.put("message", "Unknown token")
        : answer
            .put("name", token.name())
            .put("symbol", token.symbol())
            .put("version", token.version());
  }
}
