package io.chaintally.topology.hathor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.chaintally.avro.Coverage;
import io.chaintally.avro.HathorStep;
import io.chaintally.avro.HathorToken;
import io.chaintally.avro.HathorVertex;
import io.chaintally.avro.Token;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.hathor.HathorFormat;
import io.chaintally.topology.BlockDecoder;
import io.chaintally.topology.DecodedBlock;
import io.chaintally.topology.TokenActivity;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * HTR and the custom tokens in one step. The shards keep a token's name once they have it, so only
 * what decides its standard and decimals is remembered here.
 */
final class HathorTokens {
  static final int CREATION = 2;

  private static final int DECIMALS = 2;

  /** By uid, a token's {@link Kind}. */
  private static final String KIND = "t";

  /** By a call's hash, the block that executed it and then the tokens that it made. */
  private static final String MADE = "m";

  /**
   * @param version 0 while it is not known
   */
  private record Kind(int version, boolean isNft, boolean isDeleted) {
    static Kind decode(byte @Nullable [] stored) {
      return stored == null
          ? new Kind(0, false, false)
          : new Kind(stored[0], stored[1] == 1, stored[2] == 1);
    }

    byte[] encode() {
      return new byte[] {(byte) version, (byte) (isNft ? 1 : 0), (byte) (isDeleted ? 1 : 0)};
    }

    String standard() {
      if (isDeleted) {
        return HathorFormat.DELETED;
      }
      return version < 1 || version > HathorFormat.VERSIONS.size()
          ? HathorFormat.CUSTOM
          : HathorFormat.VERSIONS.get(version - 1);
    }
  }

  private final BlockDecoder.Memory memory;
  private final DecodedBlock block;
  private final Map<String, HathorToken> named = new HashMap<>();
  private final Set<String> changed = new LinkedHashSet<>();

  /** Takes in the step's news first, because a block keeps a token's first description. */
  HathorTokens(BlockDecoder.Memory memory, HathorStep step, DecodedBlock block) {
    this.memory = memory;
    this.block = block;
    for (HathorVertex vertex : step.getVertices()) {
      if (vertex.getVersion() == CREATION) {
        setDeleted(vertex.getHash(), !vertex.getCounts());
      }
      if (vertex.getMethod() != null) {
        deleteIfUndone(vertex);
      }
    }
    step.getTokens().forEach(this::learn);
    changed.forEach(this::activity);
  }

  @CanIgnoreReturnValue
  TokenActivity activity(String id) {
    return block.token(id, () -> describe(id));
  }

  /** A call that is executed again, in another block, announces its tokens again. */
  private void deleteIfUndone(HathorVertex call) {
    List<String> made = madeBy(call.getHash());
    if (!made.isEmpty() && !made.get(0).equals(call.getExecutedIn())) {
      made.subList(1, made.size()).forEach(uid -> setDeleted(uid, true));
      memory.delete(MADE + call.getHash());
    }
  }

  private void learn(HathorToken token) {
    String uid = token.getUid();
    String call = token.getMadeBy();
    Kind kind = kindOf(uid);
    put(
        uid,
        new Kind(
            requireNonNullElse(token.getVersion(), kind.version()),
            kind.isNft() || token.getNft(),
            kind.isDeleted() && call == null));
    named.put(uid, token);
    if (call != null) {
      List<String> made = madeBy(call);
      String before = made.isEmpty() ? token.getMadeIn() : String.join(" ", made);
      memory.put(MADE + call, (before + " " + uid).getBytes(UTF_8));
    }
  }

  private List<String> madeBy(String call) {
    byte[] stored = memory.get(MADE + call);
    return stored == null ? List.of() : Splitter.on(' ').splitToList(new String(stored, UTF_8));
  }

  private void setDeleted(String uid, boolean isDeleted) {
    Kind kind = kindOf(uid);
    if (kind.isDeleted() != isDeleted) {
      put(uid, new Kind(kind.version(), kind.isNft(), isDeleted));
    }
  }

  private Kind kindOf(String uid) {
    return Kind.decode(memory.get(KIND + uid));
  }

  private void put(String uid, Kind kind) {
    memory.put(KIND + uid, kind.encode());
    changed.add(uid);
  }

  private Token describe(String id) {
    Token token = new Token();
    token.setId(id);
    token.setCoverage(Coverage.complete);
    token.setHasBalances(true);
    token.setHasTransfers(true);
    if (id.equals(ChainFormat.NATIVE)) {
      token.setStandard(ChainFormat.NATIVE);
      token.setName("Hathor");
      token.setSymbol("HTR");
      token.setDecimals(DECIMALS);
      return token;
    }
    Kind kind = kindOf(id);
    token.setStandard(kind.standard());
    // Hathor's wallets count an NFT in whole items.
    token.setDecimals(kind.isNft() ? 0 : DECIMALS);
    HathorToken names = named.get(id);
    if (names != null) {
      token.setName(names.getName());
      token.setSymbol(names.getSymbol());
    }
    return token;
  }
}
