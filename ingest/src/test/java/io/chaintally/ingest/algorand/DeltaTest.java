package io.chaintally.ingest.algorand;

import static org.assertj.core.api.Assertions.assertThat;
import static org.msgpack.value.ValueFactory.newArray;
import static org.msgpack.value.ValueFactory.newInteger;
import static org.msgpack.value.ValueFactory.newMap;
import static org.msgpack.value.ValueFactory.newString;

import com.google.common.collect.Iterables;
import io.chaintally.avro.AlgorandHolding;
import io.chaintally.avro.AlgorandRound;
import io.chaintally.schemas.Amounts;
import java.io.IOException;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.msgpack.value.Value;

class DeltaTest {
  @Property(seed = "1", tries = 500)
  void keepsAll64BitsAmongUnknownFields(
      @ForAll long asset, @ForAll long amount, @ForAll byte[] noise) throws IOException {
    // As in a lease, a map is a key. As in a box name, a string is not UTF-8.
    Value unknown = newMap(newMap(newString("Aidx"), newString(noise)), newArray(newInteger(1)));
    Value holding =
        newMap(newString("Holding"), newMap(newString("a"), newInteger(unsigned(amount))));
    Value resource =
        newMap(
            newString("Aidx"),
            newInteger(unsigned(asset)),
            newString("Future"),
            unknown,
            newString("Holding"),
            holding);
    MessageBufferPacker out = MessagePack.newDefaultBufferPacker();
    out.packValue(
        newMap(
            newString("Txleases"),
            unknown,
            newString("Accts"),
            newMap(newString("AssetResources"), newArray(resource))));

    AlgorandRound round = new AlgorandRound();
    new Delta(new Packed(out.toByteArray())).addTo(round);

    AlgorandHolding read = Iterables.getOnlyElement(round.getHoldings());
    assertThat(Amounts.unsigned(read.getAsset())).isEqualTo(unsigned(asset));
    assertThat(Amounts.unsigned(read.getAmount())).isEqualTo(unsigned(amount));
  }

  private static BigInteger unsigned(long bits) {
    return new BigInteger(Long.toUnsignedString(bits));
  }
}
