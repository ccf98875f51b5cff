package io.chaintally.chains.evm;

import static io.chaintally.chains.evm.LogShape.WORD;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.chaintally.chains.Event;
import io.chaintally.schemas.Amounts;
import io.chaintally.schemas.Buffers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.web3j.crypto.Hash;

/**
 * Decodes the events of common standards. Anyone can write a log, so one is decoded only if every
 * word is what its type allows, which web3j's decoder does not check.
 */
final class StandardEvents {
  private static final String DECLARATIONS =
      """
      Transfer(address indexed from, address indexed to, uint256 value)
      Transfer(address indexed from, address indexed to, uint256 indexed tokenId)
      Approval(address indexed owner, address indexed spender, uint256 value)
      Approval(address indexed owner, address indexed approved, uint256 indexed tokenId)
      ApprovalForAll(address indexed owner, address indexed operator, bool approved)
      TransferSingle(address indexed operator, address indexed from, address indexed to, uint256 id, uint256 value)
      TransferBatch(address indexed operator, address indexed from, address indexed to, uint256[] ids, uint256[] values)
      URI(string value, uint256 indexed id)
      Deposit(address indexed dst, uint256 wad)
      Withdrawal(address indexed src, uint256 wad)
      Deposit(address indexed sender, address indexed owner, uint256 assets, uint256 shares)
      Withdraw(address indexed sender, address indexed receiver, address indexed owner, uint256 assets, uint256 shares)
      Upgraded(address indexed implementation)
      BeaconUpgraded(address indexed beacon)
      AdminChanged(address previousAdmin, address newAdmin)
      OwnershipTransferred(address indexed previousOwner, address indexed newOwner)
      RoleGranted(bytes32 indexed role, address indexed account, address indexed sender)
      RoleRevoked(bytes32 indexed role, address indexed account, address indexed sender)
      Paused(address account)
      Unpaused(address account)
      Sync(uint112 reserve0, uint112 reserve1)
      Swap(address indexed sender, uint256 amount0In, uint256 amount1In, uint256 amount0Out, uint256 amount1Out, address indexed to)
      Swap(address indexed sender, address indexed recipient, int256 amount0, int256 amount1, uint160 sqrtPriceX96, uint128 liquidity, int24 tick)
      """;

  private static final int ADDRESS_BYTES = 20;

  private record Field(String type, boolean indexed, String name) {
    static Field parse(String text) {
      List<String> words = Splitter.on(' ').splitToList(text);
      return new Field(words.get(0), words.size() == 3, words.get(words.size() - 1));
    }

    boolean isDynamic() {
      return type.equals("string") || type.endsWith("[]");
    }
  }

  private record Declaration(String name, List<Field> fields) {
    static Declaration parse(String line) {
      int open = line.indexOf('(');
      String fields = line.substring(open + 1, line.length() - 1);
      return new Declaration(
          line.substring(0, open),
          Splitter.on(", ").splitToStream(fields).map(Field::parse).toList());
    }

    String signature() {
      return name + "(" + String.join(",", Lists.transform(fields, Field::type)) + ")";
    }

    boolean fits(int topics, int dataBytes) {
      long indexed = fields.stream().filter(Field::indexed).count();
      long head = (fields.size() - indexed) * WORD;
      return topics == indexed + 1
          && (fields.stream().anyMatch(Field::isDynamic) ? dataBytes >= head : dataBytes == head);
    }
  }

  private static final ImmutableListMultimap<String, Declaration> BY_TOPIC =
      Multimaps.index(
          DECLARATIONS.lines().map(Declaration::parse).toList(),
          declaration -> Hash.sha3String(declaration.signature()));

  private StandardEvents() {}

  static @Nullable Event decode(List<String> topics, String data) {
    ByteBuffer bytes = Hex.parse(data);
    for (Declaration declaration : BY_TOPIC.get(topics.isEmpty() ? "" : topics.get(0))) {
      if (declaration.fits(topics.size(), bytes.remaining())) {
        return decode(declaration, topics, bytes);
      }
    }
    return null;
  }

  private static @Nullable Event decode(
      Declaration declaration, List<String> topics, ByteBuffer data) {
    List<Event.Argument> arguments = new ArrayList<>();
    int nextTopic = 1;
    int nextWord = 0;
    for (Field field : declaration.fields()) {
      ByteBuffer word =
          field.indexed()
              ? Hex.parse(topics.get(nextTopic++))
              : data.slice(WORD * nextWord++, WORD);
      Object value =
          field.isDynamic()
              ? dynamic(field.type(), data, Amounts.unsigned(word))
              : scalar(field.type(), word);
      if (value == null) {
        return null;
      }
      arguments.add(new Event.Argument(field.name(), field.type(), field.indexed(), value));
    }
    return new Event(declaration.name(), declaration.signature(), arguments);
  }

  private static @Nullable String scalar(String type, ByteBuffer word) {
    BigInteger number = Amounts.unsigned(word);
    return switch (type) {
      case "bytes32" -> Hex.of(word);
      case "bool" -> number.bitLength() > 1 ? null : Boolean.toString(number.signum() > 0);
      case "address" ->
          number.bitLength() > ADDRESS_BYTES * Byte.SIZE
              ? null
              : Hex.of(word, WORD - ADDRESS_BYTES, ADDRESS_BYTES);
      default -> {
        int bits = Integer.parseInt(type.substring(type.indexOf('t') + 1));
        boolean signed = type.startsWith("int");
        BigInteger value = signed ? new BigInteger(Buffers.toArray(word)) : number;
        yield value.bitLength() > (signed ? bits - 1 : bits) ? null : value.toString();
      }
    };
  }

  /** A string or an array of uint256, or null unless all of it lies within the data. */
  private static @Nullable Object dynamic(String type, ByteBuffer data, BigInteger offset) {
    if (offset.compareTo(BigInteger.valueOf(data.remaining() - WORD)) > 0) {
      return null;
    }
    int start = offset.intValue() + WORD;
    int itemBytes = type.equals("string") ? 1 : WORD;
    BigInteger length = Amounts.unsigned(data.slice(start - WORD, WORD));
    if (length.compareTo(BigInteger.valueOf((data.remaining() - start) / itemBytes)) > 0) {
      return null;
    }
    return type.equals("string")
        ? UTF_8.decode(data.slice(start, length.intValue())).toString()
        : IntStream.range(0, length.intValue())
            .mapToObj(i -> Amounts.unsigned(data.slice(start + i * WORD, WORD)).toString())
            .toList();
  }
}
