package io.chaintally.ingest.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JSON-RPC error object.
 *
 * @param suggestedSpan how many blocks it says that a search may cover, or 0
 */
public record RpcError(int code, String message, long suggestedSpan) {
  private static final int METHOD_NOT_FOUND = -32601;
  private static final int INTERNAL_ERROR = -32603;
  private static final int TIMED_OUT = -32002;
  private static final int REPLY_TOO_LARGE = -32003;
  private static final int PRUNED_HISTORY = 4444;
  private static final Set<Integer> BUSY_CODES =
      Set.of(429, -32002, -32005, -32007, -32009, -32012, -32016, -32055);
  private static final Pattern BUSY =
      words("rate.?limit|too many requests|timeout|timed out|capacity|quota|try again|overloaded");
  private static final Pattern TIMEOUT = words("timeout|timed out");
  private static final Pattern QUOTA =
      words(
          "(daily|monthly).*(limit|quota|exceed|capacity)|(limit|quota).*(daily|monthly|per day|per month)"
              + "|(out of|insufficient|no more) credits|credits? (limit|quota)? ?(exceeded|exhausted)"
              + "|quota.*(used up|exhausted)");
  private static final Pattern TOO_LARGE = words("batch|too (large|big)");
  private static final Pattern UNSUPPORTED =
      words("method.*(not (found|exist|available|allowed|supported)|disabled)|unsupported method");
  private static final Pattern MISSING_STATE =
      words(
          "pruned data|missing trie node|historical state|no state available|state.*(not available|unavailable|pruned)");

  private static final Pattern MISSING_BLOCK = words("lowest height is|not persisting");
  private static final Pattern INTERNAL = words("internal (server )?error");
  private static final Pattern REVERTED = words("revert");

  private static final Pattern TOO_WIDE =
      words(
          "range|too (wide|many (blocks|logs|results|addresses))|max(imum)? (results|addresses)|more than [\\d,]+ (results|logs|addresses)|response size|logs matched|[\\d,]+k? blocks|smaller than");
  private static final Pattern NOT_ABOUT_WIDTH =
      words("rate.?limit|too many requests|head block|invalid block range");
  private static final Pattern HEX_RANGE =
      words("\\[0x(\\p{XDigit}{1,15}), ?0x(\\p{XDigit}{1,15})]");
  private static final Pattern DECIMAL_RANGE = words("range (\\d{1,15})-(\\d{1,15})");
  private static final Pattern ABOUT_BLOCKS = words("range|blocks");
  private static final Pattern NUMBER = words("\\b(\\d[\\d,]{0,11})(k?)\\b");

  public RpcError(int code, String message) {
    this(code, message, 0);
  }

  static RpcError of(JsonNode error, Provider provider) {
    String message = error.isTextual() ? error.asText() : error.path("message").asText();
    // CometBFT says what is wrong only here. In other errors it can be a contract's own bytes.
    if (message.equals("Internal error") && error.path("data").isTextual()) {
      message += ": " + error.get("data").asText();
    }
    return new RpcError(
        error.path("code").asInt(), printable(provider.hideSecrets(message)), spanIn(message));
  }

  /** A range to try, or else a stated limit, which providers put last. */
  private static long spanIn(String message) {
    Matcher hex = HEX_RANGE.matcher(message);
    if (hex.find()) {
      return Long.parseLong(hex.group(2), 16) - Long.parseLong(hex.group(1), 16) + 1;
    }
    Matcher decimal = DECIMAL_RANGE.matcher(message);
    if (decimal.find()) {
      return Long.parseLong(decimal.group(2)) - Long.parseLong(decimal.group(1)) + 1;
    }
    long limit = 0;
    if (ABOUT_BLOCKS.matcher(message).find()) {
      for (Matcher number = NUMBER.matcher(message); number.find(); ) {
        limit =
            Long.parseLong(number.group(1).replace(",", ""))
                * (number.group(2).isEmpty() ? 1 : 1000);
      }
    }
    return limit;
  }

  /** Text from a node, made safe and short enough for one line of a log. */
  public static String printable(String text) {
    String line = CharMatcher.javaIsoControl().collapseFrom(text, ' ').strip();
    return line.length() > 200 ? line.substring(0, 200) + "..." : line;
  }

  boolean isTooLarge() {
    return !isRevert() && (code == REPLY_TOO_LARGE || says(TOO_LARGE));
  }

  /** For a search. Some providers send this with the code of a rate limit. */
  boolean isTooWide() {
    return !isQuota()
        && !isPruned()
        && !says(NOT_ABOUT_WIDTH)
        && (says(TOO_WIDE) || isTooLarge() || isTimeout());
  }

  boolean isBusy() {
    return !isRevert() && (BUSY_CODES.contains(code) || says(BUSY));
  }

  boolean isTimeout() {
    return !isRevert() && (code == TIMED_OUT || says(TIMEOUT));
  }

  boolean isQuota() {
    return !isRevert() && says(QUOTA);
  }

  boolean isInternal() {
    return code == INTERNAL_ERROR || says(INTERNAL);
  }

  public boolean isUnsupported() {
    return !isRevert() && (code == METHOD_NOT_FOUND || says(UNSUPPORTED));
  }

  public boolean isPruned() {
    return !isRevert() && (code == PRUNED_HISTORY || says(MISSING_STATE) || says(MISSING_BLOCK));
  }

  @Override
  public String toString() {
    return message + " (" + code + ")";
  }

  /** A contract writes its own revert message, and must not pass for a busy node. */
  public boolean isRevert() {
    return code == 3 || says(REVERTED);
  }

  private boolean says(Pattern pattern) {
    return pattern.matcher(message).find();
  }

  private static Pattern words(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
