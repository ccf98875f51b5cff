package io.chaintally.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class StoreCachesTest {
  @Property(seed = "3", tries = 300)
  void aPackedKeyUnpacksToItself(@ForAll("pieces") @Size(max = 6) List<String> pieces) {
    String key = String.join("", pieces);

    assertThat(StoreKeys.unpack(StoreKeys.pack(key))).isEqualTo(key);
  }

  @Test
  void anAddressTakesHalfTheRoom() {
    assertThat(StoreKeys.pack("b0x" + "a1".repeat(20) + " 0x" + "0f".repeat(20))).hasSize(44);
  }

  @Property(seed = "4", tries = 20)
  void theTableForgetsAndNeverLies(@ForAll long seed) {
    Random random = new Random(seed);
    SmallValues table = new SmallValues(4);
    Map<Integer, byte[]> truth = new HashMap<>();
    int hits = 0;
    for (int step = 0; step < 2000; step++) {
      int key = random.nextInt(40);
      byte[] found = table.get(key, key);
      if (found != null) {
        assertThat(found).isEqualTo(truth.get(key));
        hits++;
      }
      byte[] value = random.nextInt(5) == 0 ? null : new byte[1 + random.nextInt(50)];
      if (value != null) {
        random.nextBytes(value);
      }
      table.put(key, key, value);
      truth.put(key, value == null ? SmallValues.ABSENT : value);
    }
    assertThat(hits).isPositive();
  }

  @Provide
  Arbitrary<List<String>> pieces() {
    return Arbitraries.oneOf(
            Arbitraries.of("0x", "0", "x", " ", "ÿ", "名", "F"),
            Arbitraries.strings()
                .withChars("0123456789abcdef")
                .ofMinLength(38)
                .ofMaxLength(42)
                .map(digits -> "0x" + digits))
        .list();
  }
}
