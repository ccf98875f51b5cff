package io.chaintally.ingest.evm;

import io.chaintally.ingest.evm.Question.BlockId;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a node answered to some questions. */
public final class Readings {
  private final Map<Question, BigInteger> values = new HashMap<>();
  private final Set<BlockId> withoutState = new HashSet<>();

  /** Null if the contract gives no number, or if the node lacks the block's state. */
  public @Nullable BigInteger of(Question question) {
    return values.get(question);
  }

  /** The blocks whose state the node lacks. */
  public Set<BlockId> withoutState() {
    return withoutState;
  }

  void put(Question question, BigInteger value) {
    values.put(question, value);
  }
}
