package io.chaintally.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

public final class Tokens {
  private static final int MAX_SEARCH_LENGTH = 256;

  /** The tokens whose id, symbol or a word of whose name starts as {@link #searchFor} binds it. */
  public static final String MATCHING =
      """
      SELECT * FROM _tokens_at(position = {position:UInt64})
      WHERE startsWith(lower(token), lowerUTF8(unhex({search:String})) AS prefix)
         OR startsWith(lowerUTF8(symbol), prefix)
         OR position(concat(' ', lowerUTF8(name)), concat(' ', prefix)) > 0
      """;

  private Tokens() {}

  /** Most held first. */
  public static Envelope list(Reading reading, Parameters request) {
    reading.indexedHeight();
    Page page =
        Page.of(
            reading,
            request,
            MATCHING,
            searchFor("search", Strings.nullToEmpty(request.text("search")).strip()),
            Page.Key.descending("known_holders"),
            Page.Key.descending("transfers"),
            Page.Key.text("token"));
    return page.answer(reading, Lists.transform(page.rows(), row -> TokenInfo.of(row, row)));
  }

  public static Map<String, Object> searchFor(String parameter, String text) {
    if (text.length() > MAX_SEARCH_LENGTH) {
      throw Problem.badParameter(parameter, "at most " + MAX_SEARCH_LENGTH + " characters");
    }
    return Map.of("search", HexFormat.of().formatHex(text.getBytes(UTF_8)));
  }

  public static Envelope get(Reading reading, Parameters request) {
    long height = reading.heightOf(request.at());
    return reading
        .answer(at(reading, requireNonNull(request.token()), height))
        .with("height", height);
  }

  /** With the totals of that height and today's coverage: doubt about a token reaches back. */
  public static TokenInfo at(Reading reading, String id, long height) {
    Row token = reading.database().tokens().at(reading.commit(), List.of(id)).get(id);
    if (token == null && !reading.network().scope().keeps(id)) {
      throw Problem.unanswerable(
          "The token %s is outside the network's scope, %s. Index it into another folder."
              .formatted(id, reading.network().scope()));
    }
    if (token == null) {
      throw Problem.notFound(
          "The token %s is not indexed: no transfer of it was seen from height %d to %d."
              .formatted(id, reading.commit().startHeight(), reading.indexedHeight()));
    }
    if (height == reading.indexedHeight()) {
      return TokenInfo.of(token, token);
    }
    return TokenInfo.of(token, reading.database().tokens().totalsAt(reading.commit(), id, height));
  }

  public static Map<String, TokenInfo> find(Reading reading, List<String> ids) {
    Map<String, TokenInfo> found = new HashMap<>();
    reading
        .database()
        .tokens()
        .at(reading.commit(), ids)
        .forEach((id, row) -> found.put(id, TokenInfo.of(row, row)));
    return found;
  }
}
