package io.chaintally.ingest.bitcoin;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Answer;
import io.chaintally.ingest.rpc.Call;
import io.chaintally.ingest.rpc.MixedClient;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.Query;
import io.chaintally.ingest.rpc.RefusedException;
import io.chaintally.ingest.rpc.RpcError;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What Core-style nodes and Esplora servers can both be asked. */
record Nodes(MixedClient client) {
  record Header(long height, Instant time) {}

  /** Fails if no node answers. From now on, only providers of one chain are asked. */
  static Nodes connect(List<Provider> providers, @Nullable Integer callsPerSecond) {
    MixedClient client = new MixedClient(providers, callsPerSecond);
    try {
      client.connect(one -> Recognition.identityOf(new Nodes(one)));
      return new Nodes(client);
    } catch (RuntimeException e) {
      client.close();
      throw e;
    }
  }

  Nodes at(Priority priority) {
    return new Nodes(client.at(priority));
  }

  /** Null if no node has that height. */
  @Nullable String hashAt(long height) {
    return askHashes(height, 1).get(0).result();
  }

  String bestHash() {
    Query<String> query =
        new Query<String>("its newest block", 1)
            .rpc(i -> Call.of("getbestblockhash"), Replies::hash)
            .rest(i -> "/blocks/tip/hash", Replies::hash);
    return client.ask(query).get(0).require("its newest block");
  }

  Header header(String hash) {
    Query<Header> query =
        new Query<Header>("headers", 1)
            .rpc(i -> Call.of("getblockheader", hash), json -> header(Replies.tree(json), "time"))
            .rest(i -> "/block/" + hash, reply -> header(reply.json(), "timestamp"));
    return client.ask(query).get(0).require("the header of block " + hash);
  }

  /** Each is the block that its height's hash names. They need not be of one branch. */
  List<RawBlock> blocks(long from, int count) {
    List<String> hashes = require(askHashes(from, count), from, "the hash of block ");
    Query<RawBlock> query =
        new Query<RawBlock>("blocks", count)
            // Old nodes take only a boolean, and new ones take that too.
            .rpc(
                i -> Call.of("getblock", hashes.get(i), false),
                json -> RawBlock.parse(Replies.hex(json)))
            .rest(i -> "/block/" + hashes.get(i) + "/raw", reply -> RawBlock.parse(reply.bytes()))
            .reaching(from + count - 1)
            .check(
                (i, block) -> {
                  if (!block.hash().equals(hashes.get(i))) {
                    throw new NodeException(
                        "the node's block %d does not have its hash. It is another block, or not in Bitcoin's format"
                            .formatted(from + i));
                  }
                });
    return require(client.ask(query), from, "block ");
  }

  /** The node's program and version. Empty for Esplora, or if it does not tell. */
  String program() {
    Query<String> query =
        new Query<String>("getnetworkinfo", 1)
            .rpc(
                i -> Call.of("getnetworkinfo"),
                json -> Replies.tree(json).path("subversion").asText());
    try {
      return RpcError.printable(requireNonNullElse(client.ask(query).get(0).result(), ""));
    } catch (RefusedException notOnItsList) {
      return "";
    }
  }

  List<Answer<String>> askHashes(long from, int count) {
    return client.ask(
        new Query<String>("block hashes", count)
            .rpc(i -> Call.of("getblockhash", from + i), Replies::hash)
            .rest(i -> "/block-height/" + (from + i), Replies::hash)
            .reaching(from + count - 1));
  }

  private static <T> List<T> require(List<Answer<T>> answers, long from, String what) {
    return IntStream.range(0, answers.size())
        .mapToObj(i -> answers.get(i).require(what + (from + i)))
        .toList();
  }

  private static Header header(JsonNode json, String time) {
    return new Header(
        Replies.whole(json.path("height")), Instant.ofEpochSecond(Replies.whole(json.path(time))));
  }
}
