package io.chaintally.ingest.algorand;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.chaintally.avro.AlgorandRound;
import io.chaintally.chains.algorand.Digests;
import io.chaintally.ingest.NodeException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A block's header, and the hash that it gives. */
record BlockHeader(Fields fields, String hash) {
  private static final byte[] HASH_PREFIX = "BH".getBytes(US_ASCII);
  private static final Set<String> IN_FRAME =
      Set.of("rnd", "ts", "prev", "gen", "gh", "proto", "earn", "prp");

  /** From a header, or from a whole block. */
  static BlockHeader of(Fields block) {
    Fields fields = block.without(Set.of("txns"));
    if (fields.get("proto").isNil()) {
      throw new NodeException("the node sent no block header");
    }
    return new BlockHeader(
        fields, Digests.text(ByteBuffer.wrap(Digests.of(HASH_PREFIX, fields.canonical()))));
  }

  long round() {
    return fields.get("rnd").unsigned();
  }

  Instant time() {
    return Instant.ofEpochSecond(fields.get("ts").unsigned());
  }

  String parentHash() {
    return Digests.text(fields.get("prev").address());
  }

  String genesisId() {
    return fields.get("gen").text();
  }

  String genesisHash() {
    return Base64.getEncoder().encodeToString(fields.get("gh").bytes());
  }

  /** A round with what the header knows of it. */
  AlgorandRound describe() {
    AlgorandRound round = new AlgorandRound();
    round.setGenesisId(genesisId());
    round.setProtocol(fields.get("proto").text());
    round.setRewardsLevel(fields.get("earn").unsigned());
    round.setProposer(fields.get("prp").isNil() ? null : fields.get("prp").address());
    Map<String, ByteBuffer> extra = new TreeMap<>();
    fields
        .without(IN_FRAME)
        .byName()
        .forEach((name, value) -> extra.put(name, ByteBuffer.wrap(value.encoded())));
    round.setExtra(extra);
    return round;
  }
}
