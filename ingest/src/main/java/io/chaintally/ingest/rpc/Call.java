package io.chaintally.ingest.rpc;

import java.util.List;

/**
 * A JSON-RPC call.
 *
 * @param span how many blocks it searches, which a provider can find too many. 0 for other calls
 */
public record Call(String method, List<Object> params, long span) {
  public static Call of(String method, Object... params) {
    return new Call(method, List.of(params), 0);
  }
}
