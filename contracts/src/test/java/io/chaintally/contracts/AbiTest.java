package io.chaintally.contracts;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import io.chaintally.chains.Event;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.web3j.abi.FunctionEncoder;
import org.web3j.abi.datatypes.DynamicArray;
import org.web3j.abi.datatypes.DynamicBytes;
import org.web3j.abi.datatypes.Function;
import org.web3j.abi.datatypes.generated.Int32;
import org.web3j.abi.datatypes.generated.Int64;
import org.web3j.crypto.Hash;

class AbiTest {
  private static final String DECLARED =
      """
      [{"type": "function", "name": "f", "inputs": [
         {"name": "a", "type": "int64"}, {"name": "b", "type": "bytes"}, {"name": "c", "type": "int32[]"}]},
       {"type": "function", "name": "nest", "inputs": [{"name": "a", "type": "uint8[][]"}]},
       {"type": "function", "name": "huge", "inputs": [{"name": "a", "type": "uint8[999999999][999999999]"}]},
       {"type": "event", "name": "E", "inputs": [
         {"name": "a", "type": "address", "indexed": true}, {"name": "b", "type": "bool"}]}]
      """;

  private final Abi abi;

  AbiTest() throws IOException {
    abi = new Abi(new ObjectMapper().readTree(DECLARED));
  }

  private static String words(long... values) {
    return LongStream.of(values).mapToObj("%064x"::formatted).collect(Collectors.joining());
  }

  private static String call(String signature, long... values) {
    return Hash.sha3String(signature).substring(0, 10) + words(values);
  }

  private static List<Object> values(@Nullable Event event) {
    return Lists.transform(requireNonNull(event).arguments(), Event.Argument::value);
  }

  @Property(seed = "10", tries = 200)
  void itReadsWhatWeb3jWrites(@ForAll long a, @ForAll byte[] b, @ForAll List<Integer> c) {
    String input =
        FunctionEncoder.encode(
            new Function(
                "f",
                List.of(
                    new Int64(a),
                    new DynamicBytes(b),
                    new DynamicArray<>(
                        Int32.class, c.stream().map(each -> new Int32(each)).toList())),
                List.of()));

    assertThat(values(abi.call(input)))
        .containsExactly(
            Long.toString(a),
            "0x" + HexFormat.of().formatHex(b),
            c.stream().map(String::valueOf).toList());
    assertThat(abi.call(input.substring(0, input.length() - 2))).isNull();
  }

  @Test
  void dataCannotUnfoldIntoMoreThanItHolds() {
    assertThat(values(abi.call(call("nest(uint8[][])", 32, 2, 64, 128, 1, 7, 1, 8))))
        .containsExactly(List.of(List.of("7"), List.of("8")));
    assertThat(abi.call(call("nest(uint8[][])", 32, 2, 64, 64, 1, 7))).isNull();
    assertThat(abi.call(call("nest(uint8[][])", 32, 1 << 29))).isNull();
    assertThat(abi.call(call("huge(uint8[999999999][999999999])", 1))).isNull();
  }

  @Test
  void aLogMustFitItsDeclaration() {
    String event = Hash.sha3String("E(address,bool)");
    List<String> topics = List.of(event, "0x" + words(10));

    assertThat(values(abi.log(topics, "0x" + words(1))))
        .containsExactly("0x" + "0".repeat(39) + "a", "true");
    assertThat(abi.log(topics, "0x" + words(2))).isNull();
    assertThat(abi.log(List.of(event), "0x" + words(10, 1))).isNull();
    assertThat(abi.log(List.of(event, "0x" + "f".repeat(64)), "0x" + words(1))).isNull();
    assertThat(abi.log(List.of(), "0x")).isNull();
  }
}
