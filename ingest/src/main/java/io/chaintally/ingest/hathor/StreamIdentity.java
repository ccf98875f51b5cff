package io.chaintally.ingest.hathor;

import static java.util.Objects.requireNonNull;

import io.chaintally.schemas.Failure;
import java.util.Map;

/** Event ids mean something only within one stream of one node. */
record StreamIdentity(String network, String peer, String stream) {
  private static final String NETWORK = "network";
  private static final String PEER = "peerId";
  private static final String STREAM = "streamId";

  static StreamIdentity storedIn(Map<String, String> settings) {
    return new StreamIdentity(
        requireNonNull(settings.get(NETWORK)),
        requireNonNull(settings.get(PEER)),
        requireNonNull(settings.get(STREAM)));
  }

  Map<String, String> toSettings() {
    return Map.of(NETWORK, network, PEER, peer, STREAM, stream);
  }

  void requireOf(StreamIdentity node) {
    if (!network.equals(node.network)) {
      throw changed("network", network, node.network, "Pass a node of the stored network");
    }
    if (!stream.equals(node.stream)) {
      throw changed("stream_id", stream, node.stream, "Pass the node that has the stored stream");
    }
    if (!peer.equals(node.peer)) {
      throw changed("peer_id", peer, node.peer, "Start the node with its earlier --peer file");
    }
  }

  /** For a log or an error. */
  static String shown(String ofNode) {
    return ofNode.replaceAll("[^\\w.-]", "?").replaceAll("(.{64}).+", "$1");
  }

  private static Failure changed(String field, String was, String is, String remedy) {
    return new Failure(
        "The node's %s is %s, and this network was indexed from the events of %s"
            .formatted(field, shown(is), shown(was)),
        remedy + ", or index afresh after `chaintally db reset`");
  }
}
