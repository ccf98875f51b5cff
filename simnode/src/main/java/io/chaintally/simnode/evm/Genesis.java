package io.chaintally.simnode.evm;

import static io.chaintally.simnode.evm.Hex.quantity;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableListMultimap;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.Json;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.web3j.crypto.Hash;

/** The first block, and the file that describes it. */
final class Genesis {
  private static final int OPENING_HOLDERS = 12;
  private static final long BASE_FEE = 1_000_000_000;

  private Genesis() {}

  static Block create(ChainConfig config, World world) {
    Dice dice = world.dice();
    allocate(world, Addresses.TREASURY, 10_000_000);
    world.funded().forEach(account -> allocate(world, account, 100L * dice.between(1, 20)));
    // Never touched again: only the genesis file reveals this balance.
    allocate(world, dice.hex(20), 5_000);
    Addresses.GENESIS_CONTRACTS.forEach(world::install);

    var tokens = ImmutableListMultimap.<TokenKind, Token>builder();
    if (config.shape().tokenUse().contains(TokenKind.GENESIS)) {
      Token token = TokenCatalogue.create(TokenKind.GENESIS, 0, dice.hex(20), 0, false);
      world.install(token.address());
      for (int i = 0; i < OPENING_HOLDERS; i++) {
        BigInteger amount = token.wholeUnits(1_000L * dice.between(1, 50));
        world.move(token.address(), Addresses.ZERO, world.anyone(), amount);
      }
      tokens.put(token.kind(), token);
    }
    Instant time = Instant.ofEpochSecond(config.genesisTime().getEpochSecond());
    return new Block(
        0,
        Hash.sha3String(dice.hex(32) + time + config.chainId()),
        Hex.words("0x0"),
        time,
        Addresses.ZERO,
        BASE_FEE,
        List.of(),
        List.of(),
        tokens.build(),
        world.state().takeChanges());
  }

  static ObjectNode toJson(ChainConfig config, Block genesis) {
    ObjectNode file = Json.object();
    file.putObject("config")
        .put("chainId", config.chainId())
        .put("londonBlock", 0)
        .put("terminalTotalDifficulty", 0)
        .put("shanghaiTime", 0)
        .put("cancunTime", 0);
    file.put("timestamp", quantity(genesis.time().getEpochSecond()))
        .put("gasLimit", quantity(BlockJson.GAS_LIMIT))
        .put("difficulty", "0x0")
        .put("baseFeePerGas", quantity(genesis.baseFee()));

    State state = new State();
    state.redo(genesis.changes());
    ObjectNode alloc = file.putObject("alloc");
    requireNonNull(state.balances().get(Token.NATIVE))
        .forEach((address, coins) -> alloc.putObject(address).put("balance", quantity(coins)));
    Stream.concat(
            Addresses.GENESIS_CONTRACTS.stream(),
            genesis.tokens().values().stream().map(Token::address))
        .map(alloc::putObject)
        .forEach(
            entry ->
                entry.put("balance", "0x0").put("nonce", "0x1").put("code", AccountChange.CODE));
    return file;
  }

  private static void allocate(World world, String address, long coins) {
    BigInteger amount = World.ONE_COIN.multiply(BigInteger.valueOf(coins));
    world.move(Token.NATIVE, Addresses.ZERO, address, amount);
  }
}
