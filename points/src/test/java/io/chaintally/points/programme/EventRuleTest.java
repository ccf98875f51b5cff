package io.chaintally.points.programme;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EventRuleTest {
  private static final String USER = "ab".repeat(20);

  /** MasterChef's Deposit(address,uint256,uint256). */
  private static final String TOPIC =
      "90890809c654f11d6e72a28fa60149770a0d11ec6c92319d6ceb2bb0a4ea1a15";

  @Test
  void aSolidityEventIsReadByItsDeclaration() {
    EventRule rule =
        new SolidityEvent(
            "event Deposit(address indexed user, uint indexed pid, uint amount);",
            "user",
            "amount",
            Map.of("pid", "3"));

    assertThat(rule.read(words(TOPIC, USER, "3"), words("ff")))
        .isEqualTo(new EventRule.Move("0x" + USER, BigInteger.valueOf(255)));
    assertThat(rule.read(words(TOPIC, USER, "4"), words("ff"))).isNull();
    assertThat(rule.read(words("1", USER, "3"), words("ff"))).isNull();
    assertThatThrownBy(() -> rule.read(words(TOPIC, USER), words("3", "ff")))
        .hasMessageContaining("has 1 indexed arguments there");
  }

  @Test
  void aWasmEventIsReadByItsAttributes() {
    EventRule rule = new WasmEvent("from", "amount", Map.of("action", "bond"), "uatom");

    assertThat(read(rule, "[['action','bond'],['from','a'],['amount','7']]"))
        .isEqualTo(new EventRule.Move("a", BigInteger.valueOf(7)));
    assertThat(read(rule, "[['amount','5uosmo,9uatom'],['action','bond'],['from','a']]").amount())
        .isEqualTo(9);
    assertThat(read(rule, "[['action','claim'],['from','a'],['amount','7']]")).isNull();
    assertThatThrownBy(
            () -> read(rule, "[['action','bond'],['from','a'],['amount','7'],['amount','8']]"))
        .hasMessageContaining("2 attributes named amount");
  }

  private static EventRule.Move read(EventRule rule, String pairs) {
    return rule.read(new byte[0], pairs.replace('\'', '"').getBytes(UTF_8));
  }

  private static byte[] words(String... hex) {
    return HexFormat.of()
        .parseHex(
            Stream.of(hex)
                .map(word -> Strings.padStart(word, 64, '0'))
                .collect(Collectors.joining()));
  }
}
