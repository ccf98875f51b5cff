package io.chaintally.ingest.cosmos;

import com.google.common.hash.Hashing;
import com.google.common.io.BaseEncoding;
import io.chaintally.chains.cosmos.Addresses;
import io.chaintally.chains.cosmos.CosmosFormat;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Buffers;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a transaction's own bytes say. A block may hold bytes that are no SDK transaction.
 *
 * @param types the type URLs of its messages
 * @param firstMessage names the signer, though each type in its own field
 */
record RawTransaction(
    String hash, List<String> types, ByteBuffer memo, ByteBuffer firstMessage, Proto fee) {
  /** Celestia wraps a transaction with its blobs, and hashes it without them. */
  private static final Set<String> WRAPPERS = Set.of("BLOB", "INDX");

  static RawTransaction of(byte[] bytes) {
    try {
      Proto whole = Proto.parse(bytes);
      boolean wrapped = WRAPPERS.contains(whole.text(3));
      Proto signed = wrapped ? whole.message(1) : whole;
      Proto body = signed.message(1);
      List<Proto> messages = body.messages(1);
      return new RawTransaction(
          hashOf(wrapped ? whole.bytes(1) : bytes),
          messages.stream().map(any -> any.text(1)).toList(),
          ByteBuffer.wrap(body.bytes(2)),
          ByteBuffer.wrap((messages.isEmpty() ? Proto.EMPTY : messages.get(0)).bytes(2)),
          signed.message(2).message(2));
    } catch (NodeException notProtobuf) {
      ByteBuffer nothing = ByteBuffer.allocate(0);
      return new RawTransaction(hashOf(bytes), List.of(), nothing, nothing, Proto.EMPTY);
    }
  }

  /** The denoms in which it offers a fee. */
  List<String> feeDenoms() {
    try {
      return fee.messages(1).stream()
          .filter(coin -> !coin.text(2).matches("0*"))
          .map(coin -> coin.text(1))
          .filter(CosmosFormat::isDenom)
          .toList();
    } catch (NodeException notProtobuf) {
      return List.of();
    }
  }

  /** Among these is whoever pays its fee: its granter, its payer or its first signer. */
  Set<String> possiblePayers() {
    Set<String> addresses = new LinkedHashSet<>();
    Stream.concat(Stream.of(fee.text(3), fee.text(4)), Proto.textsIn(Buffers.toArray(firstMessage)))
        .map(Addresses::canonical)
        .filter(Objects::nonNull)
        .forEach(addresses::add);
    return addresses;
  }

  private static String hashOf(byte[] bytes) {
    return BaseEncoding.base16().encode(Hashing.sha256().hashBytes(bytes).asBytes());
  }
}
