package io.chaintally.simnode.algorand;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Serves a history over HTTP on loopback: as algod, as a block server or as an Indexer. */
public final class AlgorandNode implements AutoCloseable {
  /** algod's {@code MaxAcctLookback}. */
  public static final int DEFAULT_LOOKBACK = 4;

  private static final String HOST = "127.0.0.1";
  private static final String ALGOD_TOKEN = "X-Algo-API-Token";

  private final @Nullable Algod algod;
  private final String tokenHeader;
  private final BiConsumer<RoutesConfig, Waits> routes;
  private final Waits waits = new Waits();
  private final int port;
  private volatile @Nullable String token;
  private Javalin http;

  private AlgorandNode(
      @Nullable Algod algod, String tokenHeader, BiConsumer<RoutesConfig, Waits> routes) {
    this.algod = algod;
    this.tokenHeader = tokenHeader;
    this.routes = routes;
    http = listen(0);
    port = http.port();
  }

  public static AlgorandNode follower(Rounds rounds) {
    return follower(rounds, DEFAULT_LOOKBACK);
  }

  public static AlgorandNode follower(Rounds rounds, int lookback) {
    return of(new Algod(rounds, lookback, true));
  }

  /** An algod that is not in follow mode. */
  public static AlgorandNode plainAlgod(Rounds rounds) {
    return of(new Algod(rounds, DEFAULT_LOOKBACK, false));
  }

  /** The open-source block server, which has no status route. */
  public static AlgorandNode blockServer(Rounds rounds) {
    return blockServer(rounds, 0, false);
  }

  /** The hosted block server has a status route. */
  public static AlgorandNode blockServer(Rounds rounds, long firstRound, boolean withStatus) {
    BlockData data = new BlockData(rounds, firstRound);
    return new AlgorandNode(
        null, ALGOD_TOKEN, (routes, waits) -> data.addRoutes(routes, waits, withStatus));
  }

  /** An Indexer that asks, for each page of online accounts, which round it has reached. */
  public static AlgorandNode indexer(Rounds rounds, int pageSize, LongSupplier roundOfPage) {
    IndexerPages pages = new IndexerPages(rounds, pageSize, roundOfPage);
    return new AlgorandNode(
        null, "X-Indexer-API-Token", (routes, waits) -> pages.addRoutes(routes));
  }

  private static AlgorandNode of(Algod algod) {
    return new AlgorandNode(algod, ALGOD_TOKEN, algod::addRoutes);
  }

  /** From now on, every route but {@code /genesis} needs the token. */
  @CanIgnoreReturnValue
  public AlgorandNode requireToken(String required) {
    token = required;
    return this;
  }

  public String url() {
    return "http://" + HOST + ":" + port;
  }

  /** A follower's sync round, or 0 if it is unset. */
  public long syncRound() {
    return requireNonNull(algod).syncRound();
  }

  /** Hears of each sync round that a client asks for, before the follower takes it. */
  public void onSync(LongConsumer listener) {
    requireNonNull(algod).onSync(listener);
  }

  /** Lets a follower run to the newest round, which drops the older deltas for good. */
  public void dropDeltas() {
    requireNonNull(algod).unsetSyncRound();
  }

  /** Breaks every connection. A follower also forgets the sync round that it was given. */
  public void restart() {
    http.stop();
    if (algod != null) {
      algod.restart();
    }
    http = listen(port);
  }

  @Override
  public void close() {
    http.stop();
    waits.close();
  }

  private Javalin listen(int onPort) {
    return Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.http.compressionStrategy = CompressionStrategy.NONE;
              config.routes.before(this::checkToken);
              routes.accept(config.routes, waits);
            })
        .start(HOST, onPort);
  }

  private void checkToken(Context context) {
    String required = token;
    if (required != null
        && !context.path().equals("/genesis")
        && !required.equals(context.header(tokenHeader))
        && !("Bearer " + required).equals(context.header("Authorization"))) {
      Replies.error(context, 401, "Invalid API Token");
      context.skipRemainingHandlers();
    }
  }
}
