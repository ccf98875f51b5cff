package io.chaintally.chains.cosmos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CosmosFormatTest {
  /** As the Cosmos Hub and Osmosis spell the fee collector in their blocks. */
  private static final String HUB = "cosmos17xpfvakm2amg962yls6f84z3kell8c5lserqta";

  private static final String OSMOSIS = "osmo17xpfvakm2amg962yls6f84z3kell8c5lczssa0";
  private static final String HASH =
      "27394FB092D2ECCD56123C74F36E4C1F926001CEADA9CA97EA622B25F41E5EB2";

  private final CosmosFormat format =
      new CosmosFormat(
          () -> CosmosNetwork.storedIn(Map.of("prefix", "cosmos", "nativeDenom", "uatom")));

  @Test
  void anAddressIsTakenInEitherLetterCase() {
    assertThat(format.address(" " + HUB.toUpperCase(Locale.ROOT))).isEqualTo(HUB);
    assertThat(Addresses.ofModule("cosmos", "fee_collector")).isEqualTo(HUB);
  }

  @Test
  void anotherChainsAddressIsRefusedWithThisChainsSpelling() {
    assertThatThrownBy(() -> format.address(OSMOSIS)).hasMessageContaining(HUB);
  }

  @Property(seed = "8", tries = 300)
  void oneMistypedCharacterIsRefused(
      @ForAll @IntRange(max = 44) int place, @ForAll @CharRange(from = ' ', to = 'z') char typed) {
    String text = HUB.substring(0, place) + typed + HUB.substring(place + 1);
    assertThat(Addresses.canonical(text)).isEqualTo(text.equals(HUB) ? HUB : null);
  }

  @Test
  void aDenomKeepsItsLetterCaseButForAnIbcHash() {
    assertThat(format.token("NATIVE")).isEqualTo("uatom");
    assertThat(format.token("factory/osmo1x/Gold:1")).isEqualTo("factory/osmo1x/Gold:1");
    assertThat(format.token("ibc/" + HASH.toLowerCase(Locale.ROOT))).isEqualTo("ibc/" + HASH);
    assertThat(format.token(HUB.toUpperCase(Locale.ROOT))).isEqualTo(HUB);
    for (String text : List.of("", "1atom", "u atom", "uatom,uosmo", "a\\b")) {
      assertThatThrownBy(() -> format.token(text)).isInstanceOf(IllegalArgumentException.class);
    }
  }
}
