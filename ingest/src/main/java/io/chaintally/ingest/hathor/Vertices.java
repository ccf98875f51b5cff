package io.chaintally.ingest.hathor;

import static io.chaintally.ingest.hathor.Message.required;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import io.chaintally.avro.HathorInput;
import io.chaintally.avro.HathorOutput;
import io.chaintally.avro.HathorVertex;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns an event's vertex into the money that it moves. */
final class Vertices {
  static final int TOKEN_CREATION = 2;

  /** Plain, merge-mined and proof of authority. */
  private static final ImmutableSet<Integer> BLOCK_VERSIONS = ImmutableSet.of(0, 3, 5);

  private static final int AUTHORITY = 0x80;
  private static final int TOKEN_INDEX = 0x7F;
  private static final int OP_PUSHDATA1 = 0x4c;
  private static final byte OP_CHECKSIG = (byte) 0xac;

  private Vertices() {}

  static HathorVertex of(Message.Data data, boolean removed) {
    HathorVertex vertex = new HathorVertex();
    vertex.setHash(required(data.hash(), "hash"));
    vertex.setVersion(required(data.version(), "version"));
    vertex.setTimestamp(required(data.timestamp(), "timestamp"));
    if (!removed) {
      Message.Metadata metadata = required(data.metadata(), "metadata");
      vertex.setCounts(required(metadata.voidedBy(), "voided_by").isEmpty());
      if (BLOCK_VERSIONS.contains(vertex.getVersion())) {
        vertex.setHeight(required(metadata.height(), "height"));
      }
      if (vertex.getCounts() && "success".equals(metadata.ncExecution())) {
        vertex.setExecutedIn(metadata.firstBlock());
      }
    }
    for (Message.Header header : requireNonNullElse(data.headers(), List.<Message.Header>of())) {
      if (header.ncMethod() != null) {
        vertex.setMethod(header.ncMethod());
      }
    }
    vertex.setInputs(inputs(data));
    vertex.setOutputs(outputs(data));
    return vertex;
  }

  /** Whether a token's creation starts with one hundredth of an HTR on a script that holds data. */
  static boolean createsNft(Message.Data data) {
    List<Message.Output> outputs = required(data.outputs(), "outputs");
    if (outputs.size() < 2) {
      return false;
    }
    Message.Output first = outputs.get(0);
    return BigInteger.ONE.equals(first.value())
        && required(first.tokenData(), "token_data") == 0
        && isData(Base64.getMimeDecoder().decode(required(first.script(), "script")));
  }

  private static boolean isData(byte[] script) {
    if (script.length < 2 || script[script.length - 1] != OP_CHECKSIG) {
      return false;
    }
    int lengthAt = script[0] == OP_PUSHDATA1 ? 1 : 0;
    return script.length == lengthAt + Byte.toUnsignedInt(script[lengthAt]) + 2;
  }

  private static List<HathorInput> inputs(Message.Data data) {
    List<Message.Input> all = required(data.inputs(), "inputs");
    List<HathorInput> inputs = new ArrayList<>(all.size());
    for (int i = 0; i < all.size(); i++) {
      Message.Input input = all.get(i);
      HathorOutput spent =
          money(
              data,
              required(input.spentOutput(), "spent_output"),
              required(input.index(), "index"));
      if (spent != null) {
        inputs.add(new HathorInput(i, required(input.txId(), "tx_id"), spent));
      }
    }
    return inputs;
  }

  private static List<HathorOutput> outputs(Message.Data data) {
    List<Message.Output> all = required(data.outputs(), "outputs");
    List<HathorOutput> outputs = new ArrayList<>(all.size());
    for (int i = 0; i < all.size(); i++) {
      HathorOutput output = money(data, all.get(i), i);
      if (output != null) {
        outputs.add(output);
      }
    }
    return outputs;
  }

  /** Null for an authority, whose value is a mask of rights. */
  private static @Nullable HathorOutput money(Message.Data data, Message.Output output, int index) {
    BigInteger value = output.value();
    if (value == null) {
      throw new Failure(
          "The transaction %s moves a shielded amount, which the node's events hide"
              .formatted(StreamIdentity.shown(String.valueOf(data.hash()))),
          "This version cannot count it, and stops before it: ask what is indexed with `holders` or `sql`");
    }
    int tokenData = required(output.tokenData(), "token_data");
    if ((tokenData & AUTHORITY) != 0) {
      return null;
    }
    if (!Amounts.inRange(value)) {
      throw new NodeException("the node sent an output whose value is out of range");
    }
    Message.Decoded decoded = output.decoded();
    return new HathorOutput(
        index,
        token(data, tokenData & TOKEN_INDEX),
        Amounts.toBytes(value),
        decoded == null ? null : decoded.address(),
        decoded == null ? null : decoded.timelock());
  }

  /** The node numbers an input's token by the list of the vertex that spends it, too. */
  private static String token(Message.Data data, int index) {
    if (index == 0) {
      return ChainFormat.NATIVE;
    }
    List<String> uids = requireNonNullElse(data.tokens(), List.of());
    if (index <= uids.size()) {
      return HathorFormat.tokenOf(uids.get(index - 1));
    }
    // A creation's own token is its first, whether or not the node lists it.
    if (index == 1 && Objects.equals(data.version(), TOKEN_CREATION)) {
      return required(data.hash(), "hash");
    }
    throw new NodeException("the node sent an output of a token that its vertex does not list");
  }
}
