package io.chaintally.api.export;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.chaintally.chains.evm.EvmFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressListTest {
  private static final String ONE = "0x00c0ffee254729296a45a3885639ac7e10f9d549";
  private static final String TWO = "0x999999cf1046e68e36e1aa2e0e07105eddd1f08e";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$1\n$2",
        "Name,Address,Note\n\"Team\nwallet\",$1,\"a\n\nb\"\n5\" disk,$2,",
        "$1, $2\r\n",
        "[\n  \"$1\",\n  \"$2\"\n]",
        "sep=;\rTeam wallets;\r;\rName;Address\r\"Müller; Ann\";'$1\r;\r0x Labs;=\"$2\"\r",
        "#\tWallet\tBalance\n#1\teth:$1\t1.2E+21\n#2\thttps://scan.example/address/$2\t100000000000000000000000000000000",
        "# Ours\n$1 # alice.eth\n#0x1111111111111111111111111111111111111111\n\u00a0$2\u200b\n$2"
      })
  void takesFilesAsPeopleSaveThem(String file) throws IOException {
    String text = file.replace("$1", ONE).replace("$2", TWO.toUpperCase(Locale.ROOT));
    for (byte[] bytes :
        List.of(
            text.getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_8),
            ("\uFEFF" + text).getBytes(UTF_16LE),
            text.getBytes(UTF_16),
            text.getBytes(ISO_8859_1))) {
      assertThat(read(bytes)).containsOnly(ONE, TWO);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "treasury.eth/$1|line 1 has no address",
        "Address/1.23E+47/$1|line 2 has no address",
        "Name,Address/Binance,/Team,$1|line 2 has no address",
        "$1/Биржа|line 2 has no address",
        "$1/Binance|line 2 has no address",
        "Holder,Token/$1,$2|line 2 has 2 addresses",
        "$1 replaced $2|line 1 has 2 addresses",
        "Address/0x00c0...d549|line 2 has 0x00c0",
        "$1/\"Team/$2|line 2 opens a quote",
        "Address|it has no address"
      })
  void refusesWhatItWouldHaveToGuess(String lines, String message) {
    String text = lines.replace('/', '\n').replace("$1", ONE).replace("$2", TWO);

    assertThatThrownBy(() -> read(text.getBytes(UTF_8))).hasMessageStartingWith(message);
  }

  @Property(seed = "1", tries = 300)
  void noSlipOfTheHandIsPassedOver(
      @ForAll @IntRange(max = 41) int place, @ForAll boolean first, @ForAll("slips") String slip) {
    String damaged = ONE.substring(0, place) + slip + ONE.substring(place + 1);
    String text = first ? damaged + "\n" + TWO : TWO + "\n" + damaged;

    try {
      assertThat(read(text.getBytes(UTF_8))).containsOnly(ONE, TWO);
    } catch (IllegalArgumentException | IOException e) {
      assertThat(e).hasMessageStartingWith(first ? "line 1" : "line 2");
    }
  }

  @Provide
  Arbitrary<String> slips() {
    return Arbitraries.of("", " ", "O", "l", "aa", "\u0430");
  }

  private static Set<String> read(byte[] file) throws IOException {
    return AddressList.read(new ByteArrayInputStream(file), new EvmFormat());
  }
}
