package io.chaintally.api.etherscan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.chaintally.api.Problem;
import io.chaintally.contracts.Spool;
import io.javalin.http.HttpStatus;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A posted form, read as it arrives, so that a source in it goes to disk and not to the heap. */
final class SourceForm implements AutoCloseable {
  private static final int MAX_OTHER_BYTES = 1 << 20;

  private final Map<String, List<String>> fields = new HashMap<>();
  private @Nullable Spool source;
  private int otherBytes;

  void read(InputStream body) throws IOException {
    InputStream in = new BufferedInputStream(body);
    for (boolean more = true; more; ) {
      ByteArrayOutputStream name = new ByteArrayOutputStream();
      ByteArrayOutputStream value = new ByteArrayOutputStream();
      int end = copy(in, name, '=');
      if (end == '=' && source == null && name.toString(UTF_8).equalsIgnoreCase("sourceCode")) {
        source = new Spool();
        try (OutputStream out = source.writing()) {
          end = copy(in, out, '&');
        }
      } else if (end == '=') {
        end = copy(in, value, '&');
        fields
            .computeIfAbsent(name.toString(UTF_8), key -> new ArrayList<>())
            .add(value.toString(UTF_8));
      }
      more = end >= 0;
    }
  }

  /** All but the source. */
  Map<String, List<String>> fields() {
    return fields;
  }

  Spool source() {
    if (source == null) {
      throw Problem.badParameter(
          "sourceCode", "POST it in a form, as application/x-www-form-urlencoded");
    }
    return source;
  }

  /** Decodes up to the end of a name or a value, and returns the byte that ended it. */
  private int copy(InputStream in, OutputStream out, char end) throws IOException {
    while (true) {
      int next = in.read();
      if (out instanceof ByteArrayOutputStream && ++otherBytes > MAX_OTHER_BYTES) {
        throw new Problem(
            HttpStatus.CONTENT_TOO_LARGE, "Without its source, a form may have 1 MiB.");
      }
      if (next < 0 || next == end || next == '&') {
        return next;
      }
      out.write(next == '%' ? digit(in) * 16 + digit(in) : next == '+' ? ' ' : next);
    }
  }

  private static int digit(InputStream in) throws IOException {
    int digit = in.read();
    if (!HexFormat.isHexDigit(digit)) {
      throw new Problem(
          HttpStatus.BAD_REQUEST, "The form is not URL-encoded. Write a percent sign as %25.");
    }
    return HexFormat.fromHexDigit(digit);
  }

  @Override
  public void close() throws IOException {
    if (source != null) {
      source.close();
    }
  }
}
