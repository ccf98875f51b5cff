package io.chaintally.contracts;

import static org.assertj.core.api.Assertions.assertThat;

import io.chaintally.contracts.Bytecode.Place;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BytecodeTest {
  private static final String ADDRESS = "0x" + "ad".repeat(20);
  private static final String START = "a2646970667358221220";
  private static final String END = "64736f6c634300081e0033";
  private static final String IMMUTABLE = "7f" + "00".repeat(32);
  private static final String BODY =
      "6080" + IMMUTABLE + IMMUTABLE + "73__$" + "1".repeat(34) + "$__fe";
  private static final String DEPLOYED_BODY =
      "6080" + ("7f" + "07".repeat(32)).repeat(2) + "73" + "11".repeat(20) + "fe";
  private static final String DEPLOYED = DEPLOYED_BODY + START + "cc".repeat(32) + END;

  private static Bytecode compiled(String hashByte) {
    return new Bytecode(
        BODY + START + hashByte.repeat(32) + END,
        Map.of("a:Library", List.of(new Place(69, 20))),
        Map.of("1", List.of(new Place(3, 32), new Place(36, 32))));
  }

  private static Bytecode plain(String object) {
    return new Bytecode(object, Map.of(), Map.of());
  }

  @Property(seed = "10", tries = 300)
  void onlyALibraryAndTheHashMayDifferInOneByte(@ForAll @IntRange(max = 142) int at) {
    Bytecode code = compiled("aa");
    StringBuilder changed = new StringBuilder(DEPLOYED).replace(2 * at, 2 * at + 2, "5b");

    assertThat(code.isDeployedAs(changed.toString(), ADDRESS, code.provenHashes(compiled("bb"))))
        .isEqualTo((at >= 69 && at < 89) || (at >= 100 && at < 132));
  }

  @Test
  void anEmptyCodeAPrefixAndALongerCodeMatchNothing() {
    assertThat(compiled("cc").isDeployedAs(DEPLOYED, ADDRESS, List.of())).isTrue();
    assertThat(compiled("cc").isDeployedAs(DEPLOYED + "00", ADDRESS, List.of())).isFalse();
    assertThat(compiled("cc").isDeployedAs(DEPLOYED_BODY, ADDRESS, List.of())).isFalse();
    assertThat(plain("").isDeployedAs("", ADDRESS, List.of())).isFalse();
    assertThat(plain("").restOf(DEPLOYED, List.of())).isNull();
  }

  @Test
  void aForgedStartDoesNotWidenARealHash() {
    String forged = "6080" + START + START;

    assertThat(
            plain(forged + "aa".repeat(32) + END)
                .provenHashes(plain(forged + "bb".repeat(32) + END)))
        .containsExactly(new Place(22, 32));
  }

  @Test
  void aLibraryMustHoldItsOwnAddress() {
    Bytecode library = plain("73" + "00".repeat(20) + "3014");

    assertThat(library.isDeployedAs("73" + "ad".repeat(20) + "3014", ADDRESS, List.of())).isTrue();
    assertThat(library.isDeployedAs("73" + "ae".repeat(20) + "3014", ADDRESS, List.of())).isFalse();
  }
}
