package io.chaintally.api.live;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.chaintally.api.Availability;
import io.chaintally.api.Blocks;
import io.chaintally.api.Feature;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Route;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;

/** Server-sent events. A network has a feed, and is polled, only while somebody listens. */
public final class LiveEvents implements AutoCloseable {
  private static final String LAST_ID = "Last-Event-ID";
  private static final Duration POLL = Duration.ofMillis(100);
  private static final ThreadFactory THREADS =
      new ThreadFactoryBuilder().setNameFormat("events-%d").setDaemon(true).build();

  private final Networks networks;
  private final Duration timeLimit;
  private final Map<String, Feed> feeds = new HashMap<>();
  private final ExecutorService polling = Executors.newCachedThreadPool(THREADS);
  private final ExecutorService catchingUp = Executors.newFixedThreadPool(2, THREADS);

  /** The time limit is that of reading one step. */
  public LiveEvents(Networks networks, Duration timeLimit) {
    this.networks = networks;
    this.timeLimit = timeLimit;
  }

  public Route route() {
    return Route.of(Feature.EVENTS, "/events", "Blocks, reorganisations and balance changes, live")
        .takes(
            Parameter.text("token", "Send the balance changes of these, with commas between."),
            Parameter.text(
                "address",
                "The same for addresses. A change must match both lists, which may have %d items together."
                    .formatted(Filter.MAX_ITEMS)),
            Parameter.text("after", "Resume after the event with this id."),
            Parameter.header(LAST_ID, "The same, and it beats after."))
        .gives(
            Connection.MEDIA_TYPE,
            Event.Ready.class,
            Blocks.BlockInfo.class,
            Event.Reorg.class,
            Event.BalanceChange.class,
            Availability.Included.class,
            Event.Reset.class)
        .events(this::listen);
  }

  @Override
  public synchronized void close() {
    feeds.values().forEach(Feed::close);
    polling.shutdownNow();
    catchingUp.shutdownNow();
  }

  private void listen(Context context) {
    Reading reading = networks.read(context);
    Parameters request =
        new Parameters(context, reading.network().format(), List.of("token", "address", "after"));
    Filter filter = Filter.of(request, reading.network().format());
    for (String token : filter.tokens()) {
      if (!reading.network().scope().keeps(token)) {
        throw Problem.unanswerable(
            "The token %s is outside the network's scope, so no change of it would come."
                .formatted(token));
      }
    }
    EventId resumed = resumed(context, request);
    EventId now = EventId.at(reading.commit().epoch(), reading.commit().position());
    String greeting = resumed == null ? Event.ready(reading.commit()).withId(now) : "";
    context.future(
        () -> {
          try {
            Connection connection = new Connection(context, greeting);
            add(
                reading.network().name(),
                new Listener(connection, filter, resumed == null ? now : resumed));
            return connection.closed();
          } catch (IOException gone) {
            return CompletableFuture.completedFuture(null);
          }
        });
  }

  private static @Nullable EventId resumed(Context context, Parameters request) {
    String last = context.header(LAST_ID);
    try {
      return last == null || last.isEmpty()
          ? request.parsed("after", EventId::parse)
          : EventId.parse(last);
    } catch (IllegalArgumentException e) {
      throw Problem.badParameter(LAST_ID, e.getMessage());
    }
  }

  private synchronized void add(String network, Listener listener) {
    feeds.computeIfAbsent(network, this::start).add(listener);
  }

  private Feed start(String network) {
    Feed feed = new Feed(() -> networks.read(network), timeLimit, catchingUp);
    polling.execute(() -> poll(network, feed));
    return feed;
  }

  private void poll(String network, Feed feed) {
    try {
      while (!retire(network, feed)) {
        feed.tick();
        Thread.sleep(POLL.toMillis());
      }
    } catch (InterruptedException | RejectedExecutionException closing) {
      // The server is stopping.
    } finally {
      // After an unforeseen error, this lets the clients resume on a new feed.
      synchronized (this) {
        feeds.remove(network, feed);
      }
      feed.close();
    }
  }

  private synchronized boolean retire(String network, Feed feed) {
    return feed.isDeserted() && feeds.remove(network, feed);
  }
}
