package io.chaintally.chains.algorand;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AlgorandFormatTest {
  private static final String MAINNET_FEE_SINK =
      "Y76M3MSY6DKBRHBL7C3NNDXGS5IIMQVQVUAB6MP4XEMMGVF2QWNPL226CA";

  private final AlgorandFormat format = new AlgorandFormat();

  @Test
  void acceptsAnAddressInAnyCase() {
    assertThat(format.address(" " + MAINNET_FEE_SINK.toLowerCase(Locale.ROOT)))
        .isEqualTo(MAINNET_FEE_SINK);
  }

  @Property(seed = "1", tries = 200)
  void refusesAnAddressWithOneMistypedCharacter(
      @ForAll @Size(32) byte[] key, @ForAll @IntRange(max = 57) int position) {
    char[] typed = AlgorandFormat.address(ByteBuffer.wrap(key)).toCharArray();
    assertThat(AlgorandFormat.publicKey(new String(typed)).array()).isEqualTo(key);

    typed[position] = typed[position] == 'A' ? 'B' : 'A';
    assertThatThrownBy(() -> format.address(new String(typed))).hasMessageContaining("checksum");
  }

  @ParameterizedTest
  @CsvSource({
    "Native, native",
    "0031566704, 31566704",
    "18446744073709551615, 18446744073709551615"
  })
  void spellsTokens(String given, String canonical) {
    assertThat(format.token(given)).isEqualTo(canonical);
  }

  @ParameterizedTest
  @ValueSource(strings = {"USDC", "-1", "18446744073709551616", ""})
  void refusesOtherTokens(String given) {
    assertThatThrownBy(() -> format.token(given)).hasMessageContaining("native or an asset");
  }
}
