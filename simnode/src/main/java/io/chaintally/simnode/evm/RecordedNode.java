package io.chaintally.simnode.evm;

import static com.google.common.base.Preconditions.checkState;
import static io.chaintally.simnode.evm.Hex.quantity;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.Zstd;
import com.google.common.collect.Maps;
import io.chaintally.simnode.Faults;
import io.chaintally.simnode.Json;
import io.chaintally.simnode.JsonRpcServer;
import io.chaintally.simnode.RpcCall;
import io.chaintally.simnode.RpcError;
import io.chaintally.simnode.RpcHandler;
import io.chaintally.simnode.evm.Recording.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Serves a {@link Recording} as an archive node whose chain stands still. */
public final class RecordedNode implements RpcHandler, AutoCloseable {
  private static final int FINALITY_DEPTH = 64;

  // Where a rendered log has its address and its first topic.
  private static final int ADDRESS_AT = Recording.LOG_OPENING.length();
  private static final int EVENT_AT = ADDRESS_AT + 42 + "\",\"topics\":[\"".length();

  private final Recording recording;
  private final boolean traces;
  private final Duration latency;
  private final FileChannel answers;
  private final StateFiles state;
  private final Map<String, Token> tokens;
  private final Map<String, Long> heights = new HashMap<>();
  private final Faults faults = new Faults(0);
  private final JsonRpcServer server;

  /** It can offer traces only if the recording has coins. */
  public RecordedNode(Recording recording, boolean traces, Duration latency) throws IOException {
    this.recording = recording;
    this.traces = traces;
    this.latency = latency;
    answers = FileChannel.open(recording.folder().resolve(Recording.ANSWERS));
    state = new StateFiles(recording.folder().resolve(Recording.STATE));
    tokens = Maps.uniqueIndex(recording.tokens(), Token::address);
    recording.contents().hashes().forEach(hash -> heights.put(hash, (long) heights.size()));
    server = new JsonRpcServer(this, faults, 0);
  }

  public URI url() {
    return server.url();
  }

  /** How many HTTP requests arrived so far. */
  public int requests() {
    return faults.requests();
  }

  @Override
  public int batchLimit() {
    return NodeOptions.defaults().batchLimit();
  }

  @Override
  public Duration latency() {
    return latency;
  }

  @Override
  public byte[] answer(RpcCall call) {
    return switch (call.method()) {
      case "eth_chainId" -> Json.bytes(quantity(recording.contents().chainId()));
      case "net_version" -> Json.bytes(String.valueOf(recording.contents().chainId()));
      case "eth_blockNumber" -> Json.bytes(quantity(recording.height()));
      case "eth_getBlockByNumber", "eth_getBlockByHash" ->
          partOrNull(call, call.param(1).asBoolean() ? Part.FULL_BLOCK : Part.BLOCK_WITH_HASHES);
      case "eth_getBlockReceipts" -> partOrNull(call, Part.RECEIPTS);
      case "debug_traceBlockByNumber", "debug_traceBlockByHash" -> {
        if (!traces) {
          throw RpcError.noSuchMethod(call.method());
        }
        yield partOrNull(call, Part.TRACES);
      }
      case "eth_getBalance", "eth_getCode", "eth_call" ->
          Json.bytes(StateMethods.answer(call, stateAt(existing(call.param(1)))));
      case "eth_getLogs" -> logs(call.param(0));
      default -> throw RpcError.noSuchMethod(call.method());
    };
  }

  @Override
  public void close() throws IOException {
    server.close();
    answers.close();
  }

  private byte[] partOrNull(RpcCall call, Part part) {
    long height = height(call.param(0));
    return height > recording.height() ? Json.bytes(null) : read(height, part);
  }

  /** Picks logs by comparing bytes, so it filters by address and first topic only. */
  private byte[] logs(JsonNode request) {
    LogFilter filter = LogFilter.of(request);
    if (filter.topics().stream().skip(1).anyMatch(choices -> !choices.isEmpty())) {
      throw RpcError.invalidArgument("a recording is searched by the first topic only");
    }
    boolean byHash = request.hasNonNull("blockHash");
    long last = existing(byHash ? request : request.path("toBlock"));
    Part part =
        filter.addresses().equals(Set.of(recording.busiestToken().address()))
            ? Part.LOGS_OF_BUSIEST_TOKEN
            : Part.LOGS;
    byte[][] addresses = bytes(filter.addresses());
    byte[][] events = bytes(filter.topics().isEmpty() ? Set.of() : filter.topics().get(0));
    List<ByteBuffer> found = new ArrayList<>();
    for (long height = byHash ? last : existing(request.path("fromBlock"));
        height <= last;
        height++) {
      byte[] logs = read(height, part);
      for (ByteBuffer rest = ByteBuffer.wrap(logs); rest.hasRemaining(); ) {
        int length = rest.getInt();
        int start = rest.position();
        if (hasOneOf(logs, start + ADDRESS_AT, addresses)
            && hasOneOf(logs, start + EVENT_AT, events)) {
          found.add(rest.slice(start, length));
        }
        rest.position(start + length);
      }
    }
    return array(found);
  }

  private static byte[] array(List<ByteBuffer> elements) {
    int size = elements.stream().mapToInt(element -> element.remaining() + 1).sum();
    byte[] json = new byte[Math.max(2, size + 1)];
    ByteBuffer out = ByteBuffer.wrap(json);
    elements.forEach(element -> out.put((byte) ',').put(element));
    json[0] = '[';
    json[json.length - 1] = ']';
    return json;
  }

  private static byte[][] bytes(Set<String> choices) {
    return choices.stream().map(choice -> choice.getBytes(ISO_8859_1)).toArray(byte[][]::new);
  }

  private static boolean hasOneOf(byte[] text, int at, byte[][] choices) {
    for (byte[] choice : choices) {
      if (Arrays.equals(text, at, at + choice.length, choice, 0, choice.length)) {
        return true;
      }
    }
    return choices.length == 0;
  }

  private StateAtBlock stateAt(long height) {
    return new StateAtBlock() {
      @Override
      public BigInteger read(Slot slot) {
        return state.read(slot, height);
      }

      @Override
      public Optional<Token> token(String address) {
        return Optional.ofNullable(tokens.get(address));
      }
    };
  }

  private long existing(JsonNode parameter) {
    long height = height(parameter);
    if (height > recording.height()) {
      throw RpcError.server("header not found");
    }
    return height;
  }

  /** Past the head for a block that it lacks. */
  private long height(JsonNode parameter) {
    String name = BlockFinder.nameIn(parameter);
    return switch (name) {
      case "latest", "pending" -> recording.height();
      case "earliest" -> 0;
      case "safe", "finalized" -> Math.max(0, recording.height() - FINALITY_DEPTH);
      default ->
          name.length() == 66
              ? heights.getOrDefault(name, Long.MAX_VALUE)
              : BlockFinder.number(name);
    };
  }

  private byte[] read(long height, Part part) {
    int index = (int) height * Part.values().length + Arrays.asList(Part.values()).indexOf(part);
    long start = recording.contents().offsets().get(index);
    byte[] packed = new byte[(int) (recording.contents().offsets().get(index + 1) - start)];
    try {
      checkState(
          answers.read(ByteBuffer.wrap(packed), start) == packed.length,
          "The recording is cut off");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Zstd.decompress(packed, (int) Zstd.getFrameContentSize(packed));
  }
}
