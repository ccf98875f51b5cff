package io.chaintally.ingest.algorand;

import static java.util.Objects.requireNonNull;

import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Priority;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.schemas.Failure;
import java.util.Map;

/** The nodes behind the user's URLs: which kind they are, and which network they serve. */
record Connection(RestClient rest, RoundServer server, String genesisId) {
  static final String GENESIS_HASH = "genesisHash";
  static final String GENESIS_ID = "genesisId";

  private static final String KIND = "kind";
  private static final String FOLLOWER = "follower";
  private static final String TOKEN_HEADER = "X-Algo-API-Token";

  /** Asks every node, and moves no sync round. The first that answers names the network. */
  static Connection open(AlgorandSettings settings) {
    RestClient rest =
        new RestClient(
            settings.providers(), settings.callsPerSecond(), TOKEN_HEADER, settings.token());
    Map<String, String> identity;
    try {
      identity = rest.connect(Connection::identify);
    } catch (NodeException e) {
      rest.close();
      throw new NodeException(
          "No Algorand node answers at --rpc: %s. Pass the URL of an algod follower or of a block server"
              .formatted(e.getMessage()),
          e);
    } catch (Failure e) {
      rest.close();
      throw e;
    }
    RoundServer server =
        FOLLOWER.equals(identity.get(KIND))
            ? new Follower(rest.at(Priority.HEAD))
            : BlockServer.pooled(rest);
    return new Connection(rest, server, requireNonNull(identity.get(GENESIS_ID)));
  }

  private static Map<String, String> identify(RestClient one) {
    RoundServer server = recognise(one);
    if (server instanceof Follower && one.providers().size() > 1) {
      throw new Failure(
          "A follower cannot share the work with other nodes",
          "Pass one follower as --rpc, or only block servers");
    }
    BlockHeader header = server.anyHeader();
    return Map.of(
        KIND,
        server instanceof Follower ? FOLLOWER : "block server",
        GENESIS_ID,
        header.genesisId(),
        GENESIS_HASH,
        header.genesisHash());
  }

  private static RoundServer recognise(RestClient rest) {
    if (rest.get(BlockServer.GENESIS).isOk()) {
      return BlockServer.alone(rest);
    }
    RestReply status = rest.get("/v2/status");
    if (status.isUnauthorized()) {
      throw new Failure(
          "The node wants another API token: " + status,
          "Give its token, which algod keeps in algod.token, as in http://TOKEN@host:port");
    }
    RoundServer.lastRound(status);
    Follower follower = new Follower(rest);
    follower.checkFollowMode();
    return follower;
  }
}
