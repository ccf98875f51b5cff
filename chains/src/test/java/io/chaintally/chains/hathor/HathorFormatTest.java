package io.chaintally.chains.hathor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class HathorFormatTest {
  /** Holds the genesis coins of hathor-core's test network. */
  private static final String ADDRESS = "HVayMofEDh4XGsaQJeRJKhutYxYodYNop6";

  private final HathorFormat format = new HathorFormat();

  @Test
  void anAddressNeedsItsChecksum() {
    assertThat(format.address(" " + ADDRESS)).isEqualTo(ADDRESS);
    assertThatThrownBy(() -> format.address(ADDRESS.replace('V', 'v')))
        .hasMessageContaining("checksum");
    assertThatThrownBy(() -> format.address("0x00")).hasMessageContaining("base58");
  }

  @Test
  void htrIsTheNativeCoin() {
    assertThat(format.token("00")).isEqualTo(format.token("NATIVE")).isEqualTo("native");
    assertThat(format.token("AB".repeat(32))).isEqualTo("ab".repeat(32));
    assertThatThrownBy(() -> format.token("0")).isInstanceOf(IllegalArgumentException.class);
  }
}
