package io.chaintally.ingest.rpc;

import java.util.List;

public record Call(String method, List<Object> params) {
  public static Call of(String method, Object... params) {
    return new Call(method, List.of(params));
  }
}
