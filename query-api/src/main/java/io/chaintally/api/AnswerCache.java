package io.chaintally.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.javalin.http.Context;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out each answer once for a position, however many ask for it at a time. */
public final class AnswerCache {
  private record Asked(long epoch, long position, String path, @Nullable String query) {}

  private final String cacheControl;
  private final Map<Asked, CompletableFuture<Prepared>> underWay = new ConcurrentHashMap<>();
  private final Cache<Asked, Prepared> bodies =
      Caffeine.newBuilder()
          .maximumWeight(32 << 20)
          .<Asked, Prepared>weigher((asked, body) -> 2 * (body.size() + asked.toString().length()))
          .expireAfterWrite(Duration.ofSeconds(10))
          .build();

  /** Clients may use an answer for so long without asking again. */
  public AnswerCache(Duration maxAge) {
    cacheControl = maxAge.isZero() ? Prepared.REVALIDATE : "public, max-age=" + maxAge.toSeconds();
  }

  public void send(Context context, Commit commit, Supplier<byte[]> json) {
    get(commit, context.path(), context.queryString(), json)
        .send(context.contentType(Route.JSON), cacheControl);
  }

  public Prepared get(Commit commit, String path, @Nullable String query, Supplier<byte[]> json) {
    Asked asked = new Asked(commit.epoch(), commit.position(), path, query);
    Prepared body = bodies.getIfPresent(asked);
    return body == null ? make(asked, json) : body;
  }

  private Prepared make(Asked asked, Supplier<byte[]> json) {
    Budget.current().admit();
    CompletableFuture<Prepared> own = new CompletableFuture<>();
    CompletableFuture<Prepared> other = underWay.putIfAbsent(asked, own);
    if (other != null) {
      return Budget.await(other);
    }
    try {
      Prepared body =
          Budget.await(own.completeAsync(() -> new Prepared(json.get()), Runnable::run));
      bodies.put(asked, body);
      return body;
    } finally {
      underWay.remove(asked);
    }
  }
}
