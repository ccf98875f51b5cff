package io.chaintally.app.anvil;

import static io.chaintally.app.anvil.Tx.call;
import static io.chaintally.app.anvil.Tx.pay;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.chaintally.app.testing.Packages;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.web3j.crypto.Hash;

/** The contracts on the node, and what their users do, block by block. */
final class Scenario {
  static final String ALICE = address("a1");
  static final String BOB = address("b2");
  static final String CAROL = address("c3");
  private static final String DAVE = address("d4");
  private static final String HEIR = address("e5");
  private static final String NEVER_PAID = address("f6");
  private static final String SLEEPER = address("17");
  private static final String MINER = address("28");

  private static final long MILLI = 1_000_000_000_000_000L;
  private static final BigInteger LAST_ID = BigInteger.TWO.pow(256).subtract(BigInteger.ONE);
  static final String TRANSFER = "transfer(address,uint256)";
  private static final String MINT = "mint(address,uint256)";
  private static final String TRANSFER_FROM = "transferFrom(address,address,uint256)";

  static final String GENESIS =
      """
      {"config": {"chainId": 31337}, "gasLimit": "0x5f5e100", "coinbase": "%s", "alloc": {
        "%s": {"balance": "0x56bc75e2d63100000"}, "%s": {"balance": "0x2b5e3af16b1880000"},
        "%s": {"balance": "0x1158e460913d00000"}, "%s": {"balance": "0x7"}}}
      """
          .formatted(MINER, ALICE, BOB, CAROL, SLEEPER);

  private final Anvil node;
  private final JsonNode code;
  private final String dollar = created(ALICE, 0);
  private final String art = created(ALICE, 1);
  private final String items = created(ALICE, 2);
  private final String hybrid = created(ALICE, 3);
  private final String wrapped = created(ALICE, 4);
  private final String vault = created(ALICE, 5);
  private final String factory = created(ALICE, 6);
  private final String giant = created(factory, 1);
  private final String payer = created(CAROL, 0);
  private final String mayfly = created(payer, 1);

  Scenario(Anvil node) throws IOException, InterruptedException {
    this.node = node;
    code = compile();
  }

  /** The creation code of each contract, by name. */
  static JsonNode compile() throws IOException, InterruptedException {
    String source = Packages.ROOT.resolve("app/src/test/resources/anvil/Contracts.sol").toString();
    return new ObjectMapper().readTree(Packages.node("compile.js", source));
  }

  /** Every address that ever holds anything, and one that nearly did. */
  List<String> addresses() {
    return List.of(
        ALICE, BOB, CAROL, DAVE, HEIR, NEVER_PAID, SLEEPER, MINER, wrapped, vault, payer, mayfly);
  }

  List<Asset> assets() {
    return List.of(
        Asset.of("erc20", dollar),
        Asset.of("erc20", giant),
        Asset.of("erc20", wrapped),
        Asset.of("erc20", hybrid),
        Asset.itemsOfHybrid(hybrid),
        Asset.of("erc721", art),
        Asset.erc1155(items, BigInteger.ONE),
        Asset.erc1155(items, BigInteger.TWO),
        Asset.erc1155(items, LAST_ID));
  }

  /** Calls back wherever a follower has to have seen the head for a reorganisation to matter. */
  void play(Runnable awaitFollowers) {
    node.mine(
        Stream.of("Dollar", "Art", "Items", "Hybrid", "Wrapped", "Vault", "Factory")
            .map(name -> Tx.create(ALICE, code.required(name).asText()))
            .toArray(Tx[]::new));
    mint();
    moveCoins();
    moveTokens();
    mineOrphans();
    awaitFollowers.run();
    replaceOrphans();
    awaitFollowers.run();
    node.mine(call(DAVE, dollar, TRANSFER, HEIR, 1), pay(BOB, NEVER_PAID, 1));
    awaitFollowers.run();
    node.reorganise(List.of(List.of()));
    node.mine(call(BOB, wrapped, "withdraw(uint256)", MILLI), call(BOB, art, "burn(uint256)", 1));
    awaitFollowers.run();
  }

  private void mint() {
    node.mine(
        call(BOB, factory, "make()"),
        call(ALICE, art, MINT, ALICE, 1),
        call(ALICE, art, MINT, ALICE, 2),
        call(ALICE, art, MINT, BOB, LAST_ID),
        call(ALICE, items, "mint(address,uint256,uint256)", BOB, LAST_ID, 9),
        call(ALICE, items, "mintBatch(address,uint256)", ALICE, 100),
        call(ALICE, hybrid, MINT, BOB, 500),
        call(ALICE, wrapped, "deposit()").paying(70 * MILLI),
        pay(BOB, wrapped, 30 * MILLI),
        call(BOB, vault, "deposit()").paying(11 * MILLI),
        // Both addresses get their contracts later.
        pay(ALICE, payer, 5 * MILLI),
        pay(ALICE, mayfly, 3 * MILLI));
  }

  private void moveCoins() {
    node.mine(Tx.create(CAROL, code.required("Payer").asText()).paying(MILLI));
    node.mine(
        call(ALICE, payer, "split(address,address)", DAVE, CAROL).paying(600 * MILLI),
        call(BOB, payer, "payDespiteRevert(address,address)", NEVER_PAID, DAVE).paying(MILLI),
        call(CAROL, payer, "payAndRevert(address)", NEVER_PAID).paying(MILLI).failing(),
        call(BOB, vault, "destroy(address)", HEIR));
    node.mine(call(BOB, payer, "payThroughMayfly(address)", HEIR).paying(2 * MILLI));
    node.mine();
  }

  private void moveTokens() {
    node.mine(
        call(ALICE, dollar, TRANSFER, BOB, 2_500_000),
        call(ALICE, dollar, TRANSFER, DAVE, 2_500_000),
        call(ALICE, dollar, TRANSFER, ALICE, 7),
        call(ALICE, dollar, TRANSFER, NEVER_PAID, 0),
        call(ALICE, dollar, "burn(uint256)", 1_000),
        call(CAROL, dollar, TRANSFER, BOB, 1).failing(),
        call(BOB, giant, TRANSFER, CAROL, BigInteger.TWO.pow(255)),
        call(ALICE, art, TRANSFER_FROM, ALICE, BOB, 1),
        call(ALICE, items, "sendBatch(address,uint256)", CAROL, 10),
        call(BOB, items, "send(address,uint256,uint256)", DAVE, LAST_ID, 4),
        call(ALICE, items, "burn(uint256,uint256)", 2, 5),
        call(BOB, hybrid, TRANSFER, CAROL, 500),
        call(ALICE, wrapped, TRANSFER, CAROL, 20 * MILLI),
        call(CAROL, wrapped, "withdraw(uint256)", 20 * MILLI));
  }

  private void mineOrphans() {
    node.mine(
        call(ALICE, factory, "make()"),
        call(ALICE, items, "mint(address,uint256,uint256)", NEVER_PAID, 3, 1),
        call(BOB, dollar, TRANSFER, NEVER_PAID, 2_500_000),
        pay(BOB, SLEEPER, MILLI));
    node.mine(
        call(ALICE, wrapped, "withdraw(uint256)", 50 * MILLI),
        call(ALICE, art, TRANSFER_FROM, ALICE, NEVER_PAID, 2));
  }

  private void replaceOrphans() {
    node.reorganise(
        List.of(
            List.of(
                call(BOB, dollar, TRANSFER, CAROL, 1_000_000),
                call(CAROL, wrapped, "deposit()").paying(4 * MILLI)),
            List.of(
                call(ALICE, art, TRANSFER_FROM, ALICE, DAVE, 2),
                call(ALICE, hybrid, MINT, DAVE, 1),
                call(CAROL, payer, "split(address,address)", HEIR, BOB).paying(6 * MILLI))));
  }

  private static String address(String oneByte) {
    return "0x" + oneByte.repeat(20);
  }

  /** The hash of the creator and its nonce in RLP, for nonces below 128. */
  static String created(String creator, int nonce) {
    String encoded = "0xd694%s%02x".formatted(creator.substring(2), nonce == 0 ? 0x80 : nonce);
    return "0x" + Hash.sha3(encoded).substring(26);
  }
}
