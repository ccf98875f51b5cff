package io.chaintally.points.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.chaintally.points.Standing;
import io.chaintally.points.programme.Programme;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.Writer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bouncycastle.jcajce.provider.digest.Keccak;
import org.jspecify.annotations.Nullable;

/** OpenZeppelin's StandardMerkleTree, over each account and its points as a whole number. */
public final class MerkleTree {
  private static final int WORD = 32;
  private static final HexFormat HEX = HexFormat.of();
  private static final Pattern ADDRESS = Pattern.compile("0x[0-9a-f]{40}");

  private final MessageDigest keccak = new Keccak.Digest256();
  private final Programme.Leaf type;
  private final List<Standing> standings;

  /** By rank. It is -1 for an account that is not of the leaves' type. */
  private final int[] places;

  private final byte[][] nodes;

  public MerkleTree(Programme.Leaf type, List<Standing> standings) {
    this.type = type;
    this.standings = standings;
    byte[][] leaves = standings.stream().map(this::leaf).toArray(byte[][]::new);
    List<Integer> sorted =
        IntStream.range(0, leaves.length)
            .filter(rank -> leaves[rank].length > 0)
            .boxed()
            .sorted((one, other) -> Arrays.compareUnsigned(leaves[one], leaves[other]))
            .toList();
    nodes = new byte[Math.max(0, 2 * sorted.size() - 1)][];
    places = new int[leaves.length];
    Arrays.fill(places, -1);
    int place = nodes.length - 1;
    for (int rank : sorted) {
      places[rank] = place;
      nodes[place--] = leaves[rank];
    }
    for (; place >= 0; place--) {
      byte[] left = nodes[2 * place + 1];
      byte[] right = nodes[2 * place + 2];
      nodes[place] =
          keccak.digest(
              Arrays.compareUnsigned(left, right) <= 0
                  ? Bytes.concat(left, right)
                  : Bytes.concat(right, left));
    }
  }

  /** The places of the nodes that prove a leaf, from its sibling up. */
  public static List<Long> proofPlaces(long leaf) {
    List<Long> siblings = new ArrayList<>();
    for (long place = leaf; place > 0; place = (place - 1) / 2) {
      siblings.add(place % 2 == 1 ? place + 1 : place - 1);
    }
    return siblings;
  }

  public static String hex(byte[] node) {
    return "0x" + HEX.formatHex(node);
  }

  public List<byte[]> nodes() {
    return Arrays.asList(nodes);
  }

  /** Null for a tree without leaves. */
  public @Nullable String root() {
    return nodes.length == 0 ? null : hex(nodes[0]);
  }

  /** Of the standing with this index. It is -1 if that has no leaf. */
  public int placeOf(int standing) {
    return places[standing];
  }

  /** How many accounts have no leaf. */
  public int leftOut() {
    return standings.size() - (nodes.length + 1) / 2;
  }

  /** Writes what StandardMerkleTree.load reads. */
  public void write(Writer out) throws IOException {
    try (JsonGenerator json =
        new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
      json.writeStartObject();
      json.writeStringField("format", "standard-v1");
      json.writeFieldName("leafEncoding");
      json.writeArray(new String[] {type.toString(), "uint256"}, 0, 2);
      json.writeArrayFieldStart("tree");
      for (byte[] node : nodes) {
        json.writeString(hex(node));
      }
      json.writeEndArray();
      json.writeArrayFieldStart("values");
      for (int rank = 0; rank < places.length; rank++) {
        if (places[rank] >= 0) {
          Standing standing = standings.get(rank);
          json.writeStartObject();
          json.writeFieldName("value");
          json.writeArray(new String[] {standing.address(), standing.units().toString()}, 0, 2);
          json.writeNumberField("treeIndex", places[rank]);
          json.writeEndObject();
        }
      }
      json.writeEndArray();
      json.writeEndObject();
      json.writeRaw('\n');
    }
  }

  /** Empty if the account is not of the leaves' type. */
  private byte[] leaf(Standing standing) {
    if (standing.units().bitLength() > WORD * Byte.SIZE) {
      throw new Failure(
          "The points of %s do not fit a uint256".formatted(standing.address()),
          "Check the prices and decimals, or exclude that address");
    }
    byte[] amount = word(standing.units().toByteArray());
    byte[] encoded;
    if (type == Programme.Leaf.STRING) {
      byte[] text = standing.address().getBytes(UTF_8);
      encoded =
          Bytes.concat(
              word(Ints.toByteArray(2 * WORD)),
              amount,
              word(Ints.toByteArray(text.length)),
              Arrays.copyOf(text, (text.length + WORD - 1) / WORD * WORD));
    } else if (ADDRESS.matcher(standing.address()).matches()) {
      encoded = Bytes.concat(word(HEX.parseHex(standing.address().substring(2))), amount);
    } else {
      return new byte[0];
    }
    return keccak.digest(keccak.digest(encoded));
  }

  /** A 33rd byte can only be a sign. */
  private static byte[] word(byte[] bigEndian) {
    byte[] word = new byte[WORD];
    int length = Math.min(bigEndian.length, WORD);
    System.arraycopy(bigEndian, bigEndian.length - length, word, WORD - length, length);
    return word;
  }
}
