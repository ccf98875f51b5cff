package io.chaintally.simnode.cosmos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.Arrays;
import java.util.HexFormat;
import org.bitcoinj.base.Bech32;

/** The addresses and denoms of every simulated Cosmos chain. */
public final class Names {
  public static final String PREFIX = "sim";

  /** The staking denom. */
  public static final String COIN = "usim";

  static final String IBC_PATH = "transfer/channel-0";
  static final String IBC_BASE = "uatom";

  /** In the genesis, with a trace and no metadata. */
  public static final String IBC = "ibc/" + hash((IBC_PATH + "/" + IBC_BASE).getBytes(UTF_8));

  /** Not in the genesis. It has 18 decimals. */
  public static final String FACTORY = "factory/" + account(1) + "/Gold:1";

  /** The CW20 contract that random traffic creates and uses. */
  public static final String CW20 = contract("token");

  /** The contract that random traffic calls with the action bond. */
  public static final String VAULT = contract("vault");

  public static final String FEE_COLLECTOR = module("fee_collector");
  public static final String DISTRIBUTION = module("distribution");
  public static final String BONDED_POOL = module("bonded_tokens_pool");
  static final String MINT = module("mint");

  private Names() {}

  public static String account(int number) {
    return module("account " + number);
  }

  public static String contract(String name) {
    return address("contract " + name, 32);
  }

  static String hash(byte[] bytes) {
    return HexFormat.of().withUpperCase().formatHex(Hashing.sha256().hashBytes(bytes).asBytes());
  }

  private static String module(String name) {
    return address(name, 20);
  }

  private static String address(String name, int length) {
    byte[] digest = Hashing.sha256().hashString(name, UTF_8).asBytes();
    return Bech32.encodeBytes(Bech32.Encoding.BECH32, PREFIX, Arrays.copyOf(digest, length));
  }
}
