package io.chaintally.ingest.rpc;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Topics;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.Response;

/** One HTTP exchange: calls out, and a verdict on each. */
final class RpcTransport implements AutoCloseable {
  /** The key of an answer whose id is missing or null: an error about the whole request. */
  static final int NO_ID = -1;

  private static final MediaType JSON_TYPE = MediaType.get("application/json");
  private static final Set<Integer> REFUSALS = Set.of(401, 402, 403, 404, 405, 415);
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              // State diffs use addresses as field names.
              .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
              .streamReadConstraints(
                  StreamReadConstraints.builder()
                      .maxStringLength(2 * Topics.MAX_RECORD_BYTES)
                      // A trace nests twice for each of up to 1,025 calls.
                      .maxNestingDepth(2_100)
                      .build())
              .build());

  private final boolean errorsHaveStatus;
  private final Http http;

  /**
   * @param errorsHaveStatus whether a call's error can come as HTTP 404 or 500, as in JSON-RPC 1.0
   */
  RpcTransport(boolean errorsHaveStatus) {
    this.errorsHaveStatus = errorsHaveStatus;
    http = new Http(this::isCallsError);
  }

  <T> List<Verdict<Answer<T>>> exchange(
      Lease lease, List<Call> calls, ResultReader<T> reader, ResultCheck<T> check) {
    try {
      return post(lease, calls, reader, check);
    } catch (ProviderException e) {
      // A search that ran out of time would do so again.
      if (e.kind() == ProviderException.Kind.TIMEOUT
          && calls.size() == 1
          && calls.get(0).span() > 1) {
        return List.of(RpcVerdicts.tooWide(new RpcError(0, "the search timed out")));
      }
      throw e;
    }
  }

  private <T> List<Verdict<Answer<T>>> post(
      Lease lease, List<Call> calls, ResultReader<T> reader, ResultCheck<T> check) {
    Provider provider = lease.provider();
    try (Response response = http.send(lease, provider.request().post(body(calls)).build())) {
      int status = isCallsError(response) ? 400 : response.code();
      if (REFUSALS.contains(status) || response.isRedirect()) {
        String hint = status == 401 || status == 403 ? ", refusing the key or its plan" : "";
        return Collections.nCopies(
            calls.size(),
            Verdict.of(Verdict.Kind.REFUSED, provider + " answered HTTP " + status + hint));
      }
      // Some providers send JSON-RPC errors with status 400.
      if (!response.isSuccessful() && status != 400 && status != 413) {
        throw new ProviderException(
            ProviderException.Kind.BROKEN, provider + " answered HTTP " + status);
      }
      Map<Integer, Answer<T>> answers;
      try {
        answers =
            status == 413
                ? Map.of(NO_ID, new Answer<>(null, new RpcError(status, "request too large")))
                : read(provider, response.body().byteStream(), reader);
      } catch (NodeException e) {
        String why = RpcError.printable(provider.hideSecrets(String.valueOf(e.getMessage())));
        return Collections.nCopies(calls.size(), Verdict.of(Verdict.Kind.FAULTY, why));
      }
      return RpcVerdicts.of(provider, calls, answers, check);
    } catch (JsonProcessingException e) {
      shrinkAfterRepeatedFailure(lease, calls.size());
      throw new ProviderException(
          ProviderException.Kind.BROKEN,
          provider + " sent an answer that is cut off or is not JSON-RPC");
    } catch (IOException e) {
      if (!(e instanceof ConnectException)) {
        shrinkAfterRepeatedFailure(lease, calls.size());
      }
      throw http.silent(provider, e);
    }
  }

  @Override
  public void close() {
    http.close();
  }

  private boolean isCallsError(Response response) {
    return errorsHaveStatus
        && (response.code() == 404 || response.code() == 500)
        && String.valueOf(response.header("Content-Type")).startsWith("application/json");
  }

  /** Some nodes and gateways cut off or drop what is too large, and do not say why. */
  private static void shrinkAfterRepeatedFailure(Lease lease, int calls) {
    if (lease.isRetry() && calls > 1) {
      lease.member().limits().tooLarge(calls);
    }
  }

  private static RequestBody body(List<Call> calls) throws IOException {
    List<Map<String, Object>> batch = new ArrayList<>();
    for (Call call : calls) {
      batch.add(
          Map.of(
              "jsonrpc",
              "2.0",
              "id",
              batch.size(),
              "method",
              call.method(),
              "params",
              call.params()));
    }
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
}
