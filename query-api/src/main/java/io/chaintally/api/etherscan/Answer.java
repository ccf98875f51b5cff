package io.chaintally.api.etherscan;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.chaintally.api.Network;
import org.jspecify.annotations.Nullable;

/** What an action answers, with HTTP 200 even if it is a refusal. */
sealed interface Answer {
  /**
   * That of all other modules.
   *
   * @param status 1 for a result, 0 for an empty list or an error
   */
  record Plain(String status, String message, @Nullable Object result) implements Answer {}

  /** The same, written as it is made, because it can be too large to hold. */
  record Large(String status, String message, Object result) implements Answer {}

  /** That of the proxy module. It has a result or an error. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Rpc(String jsonrpc, long id, @Nullable Object result, Network.@Nullable NodeError error)
      implements Answer {}

  static Answer ok(Object result) {
    return new Plain("1", "OK", result);
  }

  static Answer error(@Nullable String cause) {
    return new Plain("0", "NOTOK", "Error! " + cause);
  }
}
