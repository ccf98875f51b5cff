package io.chaintally.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BalancesTest {
  @Test
  void missingExtraRepeatedAndWrongBalancesAllCount() {
    Balances truth = new Balances();
    List.of("right", "missing", "repeated", "wrong")
        .forEach(holder -> truth.add(holder, "holder", "1"));
    Balances found = new Balances();
    List.of("right", "extra", "repeated", "repeated")
        .forEach(holder -> found.add(holder, "holder", "1"));
    found.add("wrong", "holder", "2");

    assertThat(found.compareWith(truth).differences()).isEqualTo(4);
    assertThat(truth.compareWith(truth).equal()).isTrue();
  }
}
