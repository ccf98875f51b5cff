package io.chaintally.wallet.ledger;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Why an answer is less than the whole truth. */
public final class Findings {
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Set<String> limits = new LinkedHashSet<>();

  /** Something could not be fetched. Asking again may help. */
  public synchronized void gap(String sentence) {
    gaps.add(sentence);
  }

  /** Something is beyond what the source can know. */
  public synchronized void limit(String sentence) {
    limits.add(sentence);
  }

  public synchronized List<String> gaps() {
    return List.copyOf(gaps);
  }

  public synchronized List<String> limits() {
    return List.copyOf(limits);
  }

  public synchronized boolean isComplete() {
    return gaps.isEmpty() && limits.isEmpty();
  }
}
