package io.chaintally.simnode;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.jspecify.annotations.Nullable;

/** Becomes the error object of a JSON-RPC answer. */
public final class RpcError extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int code;
  private final @Nullable String data;

  public RpcError(int code, String message) {
    this(code, message, null);
  }

  public RpcError(int code, String message, @Nullable String data) {
    super(message, null, false, false);
    this.code = code;
    this.data = data;
  }

  public static RpcError noSuchMethod(String method) {
    return new RpcError(-32601, "the method " + method + " does not exist/is not available");
  }

  public static RpcError invalidArgument(String detail) {
    return new RpcError(-32602, "invalid argument: " + detail);
  }

  public static RpcError server(String message) {
    return new RpcError(-32000, message);
  }

  ObjectNode toJson() {
    ObjectNode error = Json.object().put("code", code).put("message", getMessage());
    return data == null ? error : error.put("data", data);
  }
}
