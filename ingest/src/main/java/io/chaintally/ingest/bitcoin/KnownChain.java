package io.chaintally.ingest.bitcoin;

import static io.chaintally.chains.bitcoin.KnownCoin.BITCOIN;
import static io.chaintally.chains.bitcoin.KnownCoin.BITCOIN_CASH;
import static io.chaintally.chains.bitcoin.KnownCoin.BITCOIN_CASH_REGTEST;
import static io.chaintally.chains.bitcoin.KnownCoin.BITCOIN_CASH_TESTNET;
import static io.chaintally.chains.bitcoin.KnownCoin.BITCOIN_REGTEST;
import static io.chaintally.chains.bitcoin.KnownCoin.BITCOIN_TESTNET;
import static io.chaintally.chains.bitcoin.KnownCoin.DOGECOIN;
import static io.chaintally.chains.bitcoin.KnownCoin.LITECOIN;
import static io.chaintally.chains.bitcoin.KnownCoin.LITECOIN_REGTEST;
import static io.chaintally.chains.bitcoin.KnownCoin.LITECOIN_TESTNET;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Maps;
import io.chaintally.chains.bitcoin.KnownCoin;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A chain that is recognised.
 *
 * @param landmarks its block 0, and the blocks that tell it from the chains that split from it
 */
public record KnownChain(KnownCoin coin, Map<Integer, String> landmarks) {
  private static final String MAIN =
      "000000000019d6689c085ae165831e934ff763ae46a2a6c172b3f1b60a8ce26f";
  private static final String TESTNET_3 =
      "000000000933ea01ad0ee984209779baaec3ced90fa3f408719526f8d77f4943";
  private static final String REGTEST =
      "0f9188f13cb7b2c71f2a335e3a4fc328bf5beb436012afca590b1a11466e2206";
  private static final Pattern CASH_NODE = Pattern.compile("Bitcoin Cash Node|BCH Unlimited|bchd");

  private static final ImmutableList<KnownChain> ALL =
      ImmutableList.of(
          new KnownChain(
              BITCOIN,
              Map.of(
                  0, MAIN,
                  478_559, "00000000000000000019f112ec0a9982926f1258cdcc558dd7c3b7e5dc7fa148",
                  739_990, "000000000000000000056aa302bd92a1da4d6c996eee77ee790490c2d50c626e")),
          new KnownChain(
              BITCOIN_CASH,
              Map.of(
                  0, MAIN,
                  478_559, "000000000000000000651ef99cb9fcbe0dadde1d424bd9f15ff20136191a5eec",
                  556_767, "0000000000000000004626ff6e3b936941d341c5932ece4357eeccac44e6d56c",
                  661_648, "0000000000000000029e471c41818d24b8b74c911071c4ef0b4a0509f9b5a8ce")),
          new KnownChain(BITCOIN_TESTNET, TESTNET_3),
          new KnownChain(
              BITCOIN_CASH_TESTNET,
              Map.of(
                  0,
                  TESTNET_3,
                  1_155_876,
                  "00000000000e38fef93ed9582a7df43815d5c2ba9fd37ef70c9a0ea4a285b8f5")),
          new KnownChain(BITCOIN_REGTEST, REGTEST),
          new KnownChain(BITCOIN_CASH_REGTEST, REGTEST),
          new KnownChain(
              BITCOIN_TESTNET, "00000000da84f2bafbbc53dee25a72ae507ff4914b867c565be350b0da8bf043"),
          new KnownChain(
              BITCOIN_TESTNET, "00000008819873e925422c1ff0f99f7cc9bbb232af63a077a480a3633bee1ef6"),
          new KnownChain(
              BITCOIN_CASH_TESTNET,
              "000000001dd410c49a788668ce26751718cc797474d3152a5fc073dd44fd9f7b"),
          new KnownChain(
              BITCOIN_CASH_TESTNET,
              "00000000e6453dc2dfe1ffa19023f86002eb11dbb8e87d0291a4599f0430be52"),
          new KnownChain(
              LITECOIN, "12a765e31ffd4059bada1e25190f6e98c99d9714d334efa41a195a7e7e04bfe2"),
          new KnownChain(
              LITECOIN_TESTNET, "4966625a4b2851d9fdee139e56211a0d88575f59ed816ff5e6a63deb4e3e29a0"),
          new KnownChain(
              LITECOIN_REGTEST, "530827f38f93b43ed12af0b3ad25a288dc02ed74d6d7857862df51fc56c416f9"),
          new KnownChain(
              DOGECOIN, "1a91e3dace36e2be3bf030a65679fe821aa1d6ef92e7c9902eb318182c355691"));

  private KnownChain(KnownCoin coin, String first) {
    this(coin, Map.of(0, first));
  }

  public static List<KnownChain> startingWith(String first) {
    return ALL.stream().filter(chain -> first.equals(chain.landmarks.get(0))).toList();
  }

  /** The key of a block's hash in a node's identity and in the stored settings. */
  static String key(int height) {
    return "block" + height;
  }

  Map<String, String> identity() {
    return landmarks.entrySet().stream()
        .collect(Collectors.toMap(mark -> key(mark.getKey()), Map.Entry::getValue));
  }

  /** A node that has not reached a split fits both sides. */
  boolean fits(Map<String, String> identity) {
    return Maps.difference(identity(), identity).entriesDiffering().isEmpty();
  }

  /** Whether the node has all of its landmarks. */
  boolean isProvenBy(Map<String, String> identity) {
    return identity.entrySet().containsAll(identity().entrySet());
  }

  /** Whether a node with this user agent follows its side of each split. */
  boolean isFollowedBy(String program) {
    return coin.coin().cashAddr() != null
        ? CASH_NODE.matcher(program).find()
        : program.startsWith("/Satoshi:");
  }
}
