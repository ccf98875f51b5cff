package io.chaintally.api.nft;

import com.google.common.base.Strings;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Row;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves a stranger's image from our own origin, as something that can do nothing there. */
final class ItemImage {
  /**
   * An SVG that is opened by itself is a document: it gets no script, no origin and no requests.
   */
  private static final String POLICY =
      "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

  /** The client reads a string as UTF-8, hence Base64. */
  private static final String COPY =
      """
      SELECT hash, type, if(position({cached:String}, hash) > 0, NULL, base64Encode(data)) AS content
      FROM _nft_images WHERE hash = (SELECT image_hash FROM _nft_metadata_now WHERE %s) LIMIT 1
      """
          .formatted(ItemKey.MATCHES);

  private static final Pattern TAG = Pattern.compile("[0-9a-f]{64}");

  private ItemImage() {}

  static void send(Reading reading, Context context) {
    ItemKey item =
        ItemKey.in(reading, new Parameters(context, reading.network().format(), List.of()));
    Matcher cached = TAG.matcher(Strings.nullToEmpty(context.header(Header.IF_NONE_MATCH)));
    Map<String, Object> parameters = new HashMap<>(item.parameters());
    parameters.put("cached", cached.find() ? cached.group() : "");
    Row copy = reading.row(COPY, parameters);
    if (copy == null) {
      throw Problem.notFound("There is no copy of this item's image. Its metadata says why.");
    }
    context
        .header(Header.CONTENT_SECURITY_POLICY, POLICY)
        .header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(Header.CACHE_CONTROL, "public, max-age=60")
        .header(Header.ETAG, '"' + copy.text("hash") + '"')
        .contentType(copy.text("type"));
    String content = copy.textOrNull("content");
    if (content == null) {
      context.status(HttpStatus.NOT_MODIFIED);
    } else {
      context.result(Base64.getDecoder().decode(content));
    }
  }
}
