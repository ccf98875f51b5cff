package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.ingest.evm.nft.NftSettings;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** These only parse options: no worker is started. */
class NftOptionsTest {
  @Test
  void nothingButTheNodeIsAskedUnlessTold() {
    assertThat(requireNonNull(settings()).outside()).isFalse();
    assertThat(requireNonNull(settings("--nft-metadata=all")).outside()).isTrue();
    assertThat(settings("--nft-metadata=none")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--nft-metadata=yes | takes none, inline or all",
        "--nft-rate=0 | --nft-rate takes 1 to",
        "--nft-host-rate=0 | --nft-host-rate takes 1 to",
        "--nft-image-kilobytes=9000 | takes 0 to 8192",
        "--ipfs-gateway=http://gateway.test | only with --nft-metadata all",
        "--nft-metadata=all --arweave-gateway=gateway.test/secret | --arweave-gateway: a gateway is"
      })
  void badValuesAreRefusedWithoutQuotingAKey(String arguments, String message) {
    assertThatThrownBy(() -> settings(arguments.split(" ", -1)))
        .isInstanceOf(Usage.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }

  private static @Nullable NftSettings settings(String... arguments) {
    return CommandLine.populateCommand(new NftOptions(), arguments).settings();
  }
}
