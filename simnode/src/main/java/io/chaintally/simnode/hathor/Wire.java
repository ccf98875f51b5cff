package io.chaintally.simnode.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.chaintally.simnode.Json;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The data of events, in the shapes of hathor-core's event_data.py. */
final class Wire {
  private static final int AUTHORITY = 0x80;
  private static final Base64.Encoder BASE64 = Base64.getEncoder();
  private static final String DATA_SCRIPT =
      BASE64.encodeToString(new byte[] {3, 'n', 'f', 't', (byte) 0xac});

  private Wire() {}

  static ObjectNode vertex(Vertex vertex, boolean withMetadata) {
    List<String> uids = new ArrayList<>(List.of(Output.HTR));
    ObjectNode data = Json.object().put("hash", vertex.hash).put("nonce", 0);
    data.put("timestamp", vertex.timestamp).put("signal_bits", 0).put("version", vertex.version);
    data.put("weight", 18.4904519466213);
    ArrayNode inputs = data.putArray("inputs");
    ArrayNode outputs = data.putArray("outputs");
    // Outputs first: the node appends the tokens that only inputs have.
    vertex.outputs.forEach(output -> write(output, uids, outputs.addObject()));
    for (Output spent : vertex.inputs) {
      ObjectNode input =
          inputs.addObject().put("tx_id", spent.vertex.hash).put("index", spent.index);
      write(spent, uids, input.putObject("spent_output"));
    }
    // Stand-ins, for their size: nothing here follows the parents.
    data.putArray("parents").add(vertex.hash).add(vertex.hash);
    uids.subList(1, uids.size()).forEach(data.putArray("tokens")::add);
    CustomToken created = vertex.version == Vertex.TOKEN_CREATION ? vertex.token : null;
    data.put("token_name", created == null ? null : created.name());
    data.put("token_symbol", created == null ? null : created.symbol()).putNull("aux_pow");
    ArrayNode headers = data.putArray("headers");
    if (vertex.method != null) {
      headers.addObject().put("id", "10").put("nc_id", vertex.hash).put("nc_method", vertex.method);
    }
    if (withMetadata) {
      data.set("metadata", metadata(vertex));
    }
    return data;
  }

  static ObjectNode tokenCreated(Vertex maker) {
    CustomToken token = requireNonNull(maker.token);
    ObjectNode data = Json.object().put("token_uid", token.uid()).putNull("nc_exec_info");
    if (maker.method != null) {
      data.putObject("nc_exec_info")
          .put("nc_tx", maker.hash)
          .put("nc_block", requireNonNull(maker.firstBlock).hash);
    }
    return data.put("token_name", token.name())
        .put("token_symbol", token.symbol())
        .put("token_version", token.version());
  }

  private static ObjectNode metadata(Vertex vertex) {
    ObjectNode metadata = Json.object().put("hash", vertex.hash);
    ArrayNode spent = metadata.putArray("spent_outputs");
    for (Output output : vertex.outputs) {
      ArrayNode spenders = spent.addObject().put("index", output.index).putArray("tx_ids");
      if (output.spender != null) {
        spenders.add(output.spender.hash);
      }
    }
    metadata.putArray("conflict_with");
    ArrayNode voidedBy = metadata.putArray("voided_by");
    if (!vertex.counts) {
      voidedBy.add(vertex.hash);
    }
    metadata.putArray("received_by");
    metadata.putArray("twins");
    metadata.put("accumulated_weight", 18.4904519466213).put("score", 0.0);
    metadata.put("accumulated_weight_raw", "368282").put("score_raw", "0");
    metadata.put("first_block", vertex.firstBlock == null ? null : vertex.firstBlock.hash);
    metadata.put("height", vertex.height).put("validation", "full");
    return metadata.put("nc_execution", vertex.method == null ? null : execution(vertex));
  }

  private static String execution(Vertex call) {
    if (call.firstBlock == null) {
      return "pending";
    }
    return call.failsToExecute ? "failure" : "success";
  }

  private static void write(Output output, List<String> uids, ObjectNode into) {
    if (!uids.contains(output.uid)) {
      uids.add(output.uid);
    }
    into.put("value", output.value)
        .put("token_data", uids.indexOf(output.uid) | (output.isAuthority ? AUTHORITY : 0));
    String address = output.address;
    into.put(
        "script",
        address == null
            ? DATA_SCRIPT
            : BASE64.encodeToString(address.substring(9).getBytes(UTF_8)));
    ObjectNode decoded = into.putObject("decoded");
    if (address != null) {
      decoded.put("type", "P2PKH").put("address", address);
      decoded.put("timelock", output.timelock == 0 ? null : Long.valueOf(output.timelock));
    }
  }
}
