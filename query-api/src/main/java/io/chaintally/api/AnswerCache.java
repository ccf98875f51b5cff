package io.chaintally.api;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import io.javalin.http.Context;
import io.javalin.http.Header;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Works out and compresses each answer once for a position, however many ask for it at a time. */
public final class AnswerCache {
  private static final int MIN_COMPRESSED_BYTES = 1500;
  private static final Splitter ENCODINGS = Splitter.on(',').trimResults();

  private record Asked(long epoch, long position, String path, @Nullable String query) {}

  private static final class Body {
    final byte[] plain;
    final Supplier<byte[]> gzipped;

    Body(byte[] plain) {
      this.plain = plain;
      gzipped = Suppliers.memoize(() -> gzip(plain));
    }
  }

  private final Map<Asked, CompletableFuture<Body>> underWay = new ConcurrentHashMap<>();
  private final Cache<Asked, Body> bodies =
      Caffeine.newBuilder()
          .maximumWeight(32 << 20)
          .<Asked, Body>weigher(
              (asked, body) -> 2 * (body.plain.length + asked.toString().length()))
          .expireAfterWrite(Duration.ofSeconds(10))
          .build();

  public void send(Context context, Commit commit, Supplier<byte[]> json) {
    Asked asked =
        new Asked(commit.epoch(), commit.position(), context.path(), context.queryString());
    Body body = bodies.getIfPresent(asked);
    body = body == null ? make(asked, json) : body;
    context.contentType("application/json").header(Header.VARY, Header.ACCEPT_ENCODING);
    String accepted = Strings.nullToEmpty(context.header(Header.ACCEPT_ENCODING));
    if (body.plain.length >= MIN_COMPRESSED_BYTES
        && Iterables.contains(ENCODINGS.split(accepted), "gzip")) {
      context.header(Header.CONTENT_ENCODING, "gzip").result(body.gzipped.get());
    } else {
      context.result(body.plain);
    }
  }

  private Body make(Asked asked, Supplier<byte[]> json) {
    CompletableFuture<Body> own = new CompletableFuture<>();
    CompletableFuture<Body> other = underWay.putIfAbsent(asked, own);
    if (other != null) {
      return Batcher.join(other);
    }
    try {
      Body body = Batcher.join(own.completeAsync(() -> new Body(json.get()), Runnable::run));
      bodies.put(asked, body);
      return body;
    } finally {
      underWay.remove(asked);
    }
  }

  private static byte[] gzip(byte[] plain) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
