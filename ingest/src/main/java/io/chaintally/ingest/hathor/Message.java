package io.chaintally.ingest.hathor;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.chaintally.ingest.NodeException;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the node sends on its event socket, less the fields that move no balance. */
record Message(
    @Nullable String type,
    @Nullable String peerId,
    @Nullable String network,
    @Nullable String streamId,
    @Nullable Long latestEventId,
    @Nullable Event event) {

  record Event(@Nullable Long id, @Nullable String type, @Nullable Data data) {}

  /** A vertex, a new token or nothing, by the event's type. */
  record Data(
      @Nullable String hash,
      @Nullable Long timestamp,
      @Nullable Integer version,
      @Nullable List<Input> inputs,
      @Nullable List<Output> outputs,
      @Nullable List<String> tokens,
      @Nullable List<Header> headers,
      @Nullable Metadata metadata,
      @Nullable String tokenUid,
      @Nullable String tokenName,
      @Nullable String tokenSymbol,
      @Nullable Integer tokenVersion,
      @Nullable Execution ncExecInfo) {}

  record Input(@Nullable String txId, @Nullable Integer index, @Nullable Output spentOutput) {}

  record Output(
      @Nullable BigInteger value,
      @Nullable Integer tokenData,
      @Nullable String script,
      @Nullable Decoded decoded) {}

  record Decoded(@Nullable String address, @Nullable Long timelock) {}

  record Header(@Nullable String ncMethod) {}

  record Metadata(
      @Nullable List<String> voidedBy,
      @Nullable String firstBlock,
      @Nullable Long height,
      @Nullable String ncExecution) {}

  record Execution(@Nullable String ncTx, @Nullable String ncBlock) {}

  private static final ObjectReader READER =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .readerFor(Message.class);

  /** Throws {@link NodeException} unless it is an event. */
  static Message parse(byte[] json) {
    Message message;
    try {
      message = required(READER.readValue(json), "content");
    } catch (IOException e) {
      throw new NodeException("the node sent a message that is cut off or is no event", e);
    }
    String type = required(message.type(), "type");
    if (!type.equals("EVENT")) {
      throw new NodeException(
          "the node's event queue answered " + (type.matches("[A-Z_]{1,40}") ? type : "an error"));
    }
    return message;
  }

  static <T> T required(@Nullable T value, String field) {
    if (value == null) {
      throw new NodeException("the node sent an event without its " + field);
    }
    return value;
  }

  long id() {
    return required(required(event, "event").id(), "id");
  }

  long latestId() {
    return required(latestEventId, "latest_event_id");
  }

  StreamIdentity identity() {
    return new StreamIdentity(
        required(network, "network"), required(peerId, "peer_id"), required(streamId, "stream_id"));
  }
}
