package io.chaintally.ingest.rpc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One HTTP exchange: calls out, and whatever answers came back, by id. */
final class RpcTransport implements AutoCloseable {
  /** The key of an answer whose id is missing or null: an error about the whole request. */
  static final int NO_ID = -1;

  private static final MediaType JSON_TYPE = MediaType.get("application/json");
  private static final Set<Integer> REFUSALS = Set.of(401, 402, 403, 404, 405, 415);
  private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(5);
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              // State diffs use addresses as field names.
              .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(2 * Topics.MAX_RECORD_BYTES)
                      .build())
              .build());

  private final OkHttpClient http =
      new OkHttpClient.Builder()
          .connectTimeout(Duration.ofSeconds(5))
          .readTimeout(Duration.ofSeconds(60))
          .build();
  private volatile boolean closed;

  <T> Map<Integer, Answer<T>> exchange(
      Provider provider, Map<Integer, Call> calls, ResultReader<T> reader) {
    if (closed) {
      throw new NodeException("stopping");
    }
    try (Response response = http.newCall(provider.request().post(body(calls)).build()).execute()) {
      int status = response.code();
      if (status == 413) {
        return Map.of(NO_ID, new Answer<>(null, new RpcError(status, "request too large")));
      }
      if (REFUSALS.contains(status)) {
        throw new RefusedException(provider + " answered HTTP " + status);
      }
      // Some providers send JSON-RPC errors with status 400.
      if (!response.isSuccessful() && status != 400) {
        throw new BusyException(provider + " answered HTTP " + status, retryAfter(response));
      }
      return read(provider, response.body().byteStream(), reader);
    } catch (JsonProcessingException e) {
      throw new BusyException(provider + " sent an answer that is cut off or is not JSON-RPC");
    } catch (IOException e) {
      throw new BusyException(
          "%s did not answer (%s)".formatted(provider, Throwables.getRootCause(e).getMessage()));
    }
  }

  @Override
  public void close() {
    closed = true;
    http.dispatcher().cancelAll();
    http.connectionPool().evictAll();
  }

  private static RequestBody body(Map<Integer, Call> calls) throws IOException {
    List<Map<String, Object>> batch = new ArrayList<>();
    calls.forEach(
        (id, call) ->
            batch.add(
                Map.of(
                    "jsonrpc", "2.0", "id", id, "method", call.method(), "params", call.params())));
    return RequestBody.create(
        JSON.writeValueAsBytes(batch.size() == 1 ? batch.get(0) : batch), JSON_TYPE);
  }

  private static <T> Map<Integer, Answer<T>> read(
      Provider provider, InputStream body, ResultReader<T> reader) throws IOException {
    Map<Integer, Answer<T>> answers = new HashMap<>();
    try (JsonParser json = JSON.createParser(body)) {
      if (json.nextToken() == JsonToken.START_ARRAY) {
        while (json.nextToken() != JsonToken.END_ARRAY) {
          readAnswer(provider, json, reader, answers);
        }
      } else {
        readAnswer(provider, json, reader, answers);
      }
    }
    return answers;
  }

  private static <T> void readAnswer(
      Provider provider, JsonParser json, ResultReader<T> reader, Map<Integer, Answer<T>> answers)
      throws IOException {
    if (json.currentToken() != JsonToken.START_OBJECT) {
      throw new JsonParseException(json, "not an answer");
    }
    int id = NO_ID;
    T result = null;
    RpcError error = null;
    for (String field; (field = json.nextFieldName()) != null; ) {
      if (json.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (field) {
        case "id" -> id = json.getValueAsInt(NO_ID);
        case "result" -> result = reader.read(json);
        case "error" -> error = RpcError.of(json.readValueAsTree(), provider);
        default -> json.skipChildren();
      }
    }
    answers.put(id, new Answer<>(result, error));
  }

  private static Duration retryAfter(Response response) {
    Long seconds = Longs.tryParse(Strings.nullToEmpty(response.header("Retry-After")));
    Instant date = response.headers().getInstant("Retry-After");
    Duration wait =
        seconds != null
            ? Duration.ofSeconds(seconds)
            : date != null ? Duration.between(Instant.now(), date) : Duration.ZERO;
    return Collections.min(List.of(wait, MAX_RETRY_AFTER));
  }
}
