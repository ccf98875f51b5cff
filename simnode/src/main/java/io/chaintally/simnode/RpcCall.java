package io.chaintally.simnode;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** One JSON-RPC call, and the fault that its answer should show, if any. */
public record RpcCall(String method, JsonNode params, @Nullable Fault fault) {
  /** A missing node if the caller left it out. */
  public JsonNode param(int index) {
    return params.path(index);
  }
}
