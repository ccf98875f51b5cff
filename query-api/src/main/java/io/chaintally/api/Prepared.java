package io.chaintally.api;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import java.util.zip.GZIPOutputStream;

/** A body that is tagged and compressed once, however often it is sent. */
public final class Prepared {
  /** A client may keep it, and must ask whether it still holds. */
  public static final String REVALIDATE = "no-cache";

  private static final int MIN_COMPRESSED_BYTES = 1500;
  private static final Splitter LIST = Splitter.on(',').trimResults();

  private final byte[] plain;
  private final String tag;
  private final Supplier<byte[]> gzipped;

  public Prepared(byte[] plain) {
    this.plain = plain;
    // Weak, since both encodings share it.
    tag = "W/\"" + Hashing.murmur3_128().hashBytes(plain) + "\"";
    gzipped = Suppliers.memoize(() -> gzip(plain));
  }

  public byte[] plain() {
    return plain;
  }

  int size() {
    return plain.length;
  }

  /** Sends 304 instead if the client has it. */
  public void send(Context context, String cacheControl) {
    context.header(Header.ETAG, tag).header(Header.CACHE_CONTROL, cacheControl);
    context.res().addHeader(Header.VARY, Header.ACCEPT_ENCODING);
    if (Iterables.any(items(context, Header.IF_NONE_MATCH), this::matches)) {
      context.status(HttpStatus.NOT_MODIFIED).result(new byte[0]);
    } else if (plain.length >= MIN_COMPRESSED_BYTES
        && Iterables.contains(items(context, Header.ACCEPT_ENCODING), "gzip")) {
      context.header(Header.CONTENT_ENCODING, "gzip").result(gzipped.get());
    } else {
      context.result(plain);
    }
  }

  private boolean matches(String known) {
    return known.equals(tag) || known.equals("*") || tag.equals("W/" + known);
  }

  private static Iterable<String> items(Context context, String header) {
    return LIST.split(Strings.nullToEmpty(context.header(header)));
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
