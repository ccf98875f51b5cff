package io.chaintally.ingest.evm.availability;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.schemas.Topics;
import io.github.resilience4j.ratelimiter.RateLimiter;
import io.github.resilience4j.ratelimiter.RateLimiterConfig;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** An ev-node's StoreService, by the Connect protocol in JSON. */
public final class EvNode {
  private static final String SERVICE = "evnode.v1.StoreService/";
  private static final MediaType JSON_TYPE = MediaType.get("application/json");
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(2 * Topics.MAX_RECORD_BYTES)
                      .build())
              .build());

  /**
   * Where a block stands on Celestia. A height is 0 until it is included.
   *
   * @param seconds the block's time, which its EVM block has too
   */
  public record Placement(long seconds, long headerHeight, long dataHeight) {
    public boolean isIncluded() {
      return headerHeight > 0 && dataHeight > 0;
    }
  }

  private final Provider provider;
  private final RateLimiter rate;
  private final OkHttpClient http =
      new OkHttpClient.Builder().followRedirects(false).callTimeout(Duration.ofSeconds(30)).build();

  public EvNode(Provider provider, int callsPerSecond) {
    this.provider = provider;
    rate =
        RateLimiter.of(
            "ev-node",
            RateLimiterConfig.custom()
                .limitForPeriod(callsPerSecond)
                .limitRefreshPeriod(Duration.ofSeconds(1))
                .timeoutDuration(Duration.ofMinutes(1))
                .build());
  }

  /** Blocks are included in order, and this is the last. 0 before the first. */
  public long includedHeight() {
    return metadata("d");
  }

  /** It has forgotten the blocks up to this one. */
  public long prunedHeight() {
    return metadata("lst-prnd-b");
  }

  /** Null if the node cannot give the block. */
  public @Nullable Placement placement(long height) {
    checkArgument(height > 0, "ev-node takes 0 for its newest block");
    // This is also its code for a block that it lacks.
    JsonNode answer = ask("GetBlock", Map.of("height", Long.toString(height)), "internal");
    if (answer == null) {
      return null;
    }
    JsonNode header = answer.at("/block/header/header");
    if (header.path("height").asLong() != height) {
      throw new NodeException(
          "the ev-node %s did not answer with block %d".formatted(provider, height));
    }
    return new Placement(
        TimeUnit.NANOSECONDS.toSeconds(header.path("time").asLong()),
        answer.path("headerDaHeight").asLong(),
        answer.path("dataDaHeight").asLong());
  }

  @Override
  public String toString() {
    return provider.toString();
  }

  private long metadata(String key) {
    JsonNode answer = ask("GetMetadata", Map.of("key", key), "not_found");
    if (answer == null) {
      return 0;
    }
    byte[] value = Base64.getDecoder().decode(answer.path("value").asText());
    if (value.length != Long.BYTES) {
      throw new NodeException(provider + " does not answer like an ev-node");
    }
    return ByteBuffer.wrap(value).order(ByteOrder.LITTLE_ENDIAN).getLong();
  }

  /** Null for an error with the given code. */
  private @Nullable JsonNode ask(String method, Map<String, String> message, String absent) {
    RateLimiter.waitForPermission(rate);
    Request request =
        provider
            .request()
            .url(provider.url().addPathSegments(SERVICE + method).build())
            .header("Connect-Protocol-Version", "1")
            .post(
                RequestBody.create(JSON.valueToTree(message).toString().getBytes(UTF_8), JSON_TYPE))
            .build();
    try (Response response = http.newCall(request).execute()) {
      boolean isJson =
          Strings.nullToEmpty(response.header("Content-Type")).startsWith("application/json");
      JsonNode body = isJson ? JSON.readTree(response.body().byteStream()) : JSON.missingNode();
      if (response.isSuccessful() && isJson) {
        return body;
      }
      if (body.path("code").asText().equals(absent)) {
        return null;
      }
      throw new NodeException(
          "%s does not answer like an ev-node (HTTP %d)".formatted(provider, response.code()));
    } catch (IOException e) {
      throw new NodeException(
          "the ev-node %s did not answer (%s)"
              .formatted(provider, provider.quote(String.valueOf(e.getMessage()))));
    }
  }
}
