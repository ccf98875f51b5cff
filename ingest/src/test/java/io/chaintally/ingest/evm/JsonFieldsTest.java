package io.chaintally.ingest.evm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.chaintally.ingest.NodeException;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFieldsTest {
  @Property(seed = "1", tries = 300)
  void readsAnyQuantity(
      @ForAll
          @BigRange(
              min = "0",
              max =
                  "100000000000000000000000000000000000000000000000000000000000000000000000000000")
          BigInteger value)
      throws IOException {
    assertThat(Amounts.unsigned(JsonFields.quantity(at("0x" + value.toString(16)))))
        .isEqualTo(value);
  }

  @Property(seed = "2", tries = 300)
  void readsAnyDataInEitherCase(@ForAll byte[] data) throws IOException {
    assertThat(JsonFields.bytes(at("0x" + HexFormat.of().withUpperCase().formatHex(data))).array())
        .isEqualTo(data);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "12", "0xg", "0x1g", "0x\u0661", "0x8000000000000000"})
  void refusesWhatIsNoNumber(String text) {
    assertThatThrownBy(() -> JsonFields.number(at(text))).isInstanceOf(NodeException.class);
  }

  private static JsonParser at(String text) throws IOException {
    JsonParser json = new JsonFactory().createParser(('"' + text + '"').getBytes(UTF_8));
    json.nextToken();
    return json;
  }
}
