package io.chaintally.ingest.rpc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.ingest.NodeException;
import java.io.IOException;

/** An answer from a provider that is up and not busy. It can still be a refusal. */
public final class RestReply {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Provider provider;
  private final String token;
  private final int status;
  private final byte[] body;

  RestReply(Provider provider, String token, int status, byte[] body) {
    this.provider = provider;
    this.token = token;
    this.status = status;
    this.body = body;
  }

  public int status() {
    return status;
  }

  public boolean isOk() {
    return status == 200;
  }

  public boolean isUnauthorized() {
    return status == 401 || status == 403;
  }

  /** The body of a success. Any other answer throws {@link NodeException}. */
  public byte[] bytes() {
    if (!isOk()) {
      throw new NodeException(toString());
    }
    return body;
  }

  public JsonNode json() {
    try {
      return JSON.readTree(bytes());
    } catch (IOException e) {
      throw new NodeException(provider + " sent an answer that is cut off or is not JSON");
    }
  }

  /** The message of a JSON error, fit for a log. Empty if there is none. */
  public String message() {
    try {
      String message = provider.hideSecrets(JSON.readTree(body).path("message").asText());
      return RpcError.printable(token.isEmpty() ? message : message.replace(token, "***"));
    } catch (IOException e) {
      return "";
    }
  }

  @Override
  public String toString() {
    String message = message();
    return provider + " answered HTTP " + status + (message.isEmpty() ? "" : " (" + message + ")");
  }
}
