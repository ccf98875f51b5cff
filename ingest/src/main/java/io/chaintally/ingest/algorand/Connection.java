package io.chaintally.ingest.algorand;

import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.Provider;
import io.chaintally.ingest.rpc.RestClient;
import io.chaintally.ingest.rpc.RestReply;
import io.chaintally.schemas.Failure;
import java.util.List;

/** The nodes behind the user's URLs: which kind they are, and which network they serve. */
record Connection(RestClient rest, RoundServer server, String genesisId, String genesisHash) {
  private static final String TOKEN_HEADER = "X-Algo-API-Token";

  private record Checked(boolean follower, BlockHeader header) {}

  /** Asks every node, and moves no sync round. */
  static Connection open(AlgorandSettings settings) {
    List<Checked> each =
        settings.providers().stream().map(provider -> check(provider, settings)).toList();
    BlockHeader first = each.get(0).header();
    boolean follower = each.stream().anyMatch(Checked::follower);
    if (follower && each.size() > 1) {
      throw new Failure(
          "A follower cannot share the work with other nodes",
          "Pass one follower as --rpc, or only block servers");
    }
    if (each.stream().anyMatch(one -> !one.header().genesisHash().equals(first.genesisHash()))) {
      throw new Failure(
          "The --rpc nodes serve different networks", "Pass nodes of one network only");
    }
    RestClient rest =
        new RestClient(
            settings.providers(), settings.callsPerSecond(), TOKEN_HEADER, settings.token());
    RoundServer server = follower ? new Follower(rest) : new BlockServer(rest);
    return new Connection(rest, server, first.genesisId(), first.genesisHash());
  }

  private static Checked check(Provider provider, AlgorandSettings settings) {
    try (RestClient alone =
        new RestClient(
            List.of(provider), settings.callsPerSecond(), TOKEN_HEADER, settings.token())) {
      RoundServer server = recognise(alone);
      return new Checked(server instanceof Follower, server.anyHeader());
    } catch (NodeException e) {
      throw new Failure(
          "No Algorand node answers at --rpc: " + e.getMessage(),
          "Pass the URL of an algod follower or of a block server",
          e);
    }
  }

  private static RoundServer recognise(RestClient rest) {
    if (rest.get(BlockServer.GENESIS).isOk()) {
      return new BlockServer(rest);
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
