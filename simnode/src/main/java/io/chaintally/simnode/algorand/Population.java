package io.chaintally.simnode.algorand;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.primitives.Ints;
import io.chaintally.simnode.Dice;
import io.chaintally.simnode.Json;
import java.util.ArrayList;
import java.util.List;

/** A network's accounts and its genesis: the pool, the fee sink, the stakers, then the users. */
final class Population {
  static final String GENESIS_ID = "simnet-v1";
  static final String PROTOCOL =
      "https://github.com/algorandfoundation/specs/tree/268b63433a907455d439995bf916f6b296018f4f";

  /** The first stakers never leave, so that every round has a proposer. */
  static final int FIRST_LEAVER = Ledger.FIRST_STAKER + 2;

  private static final long FOREVER = 1_000_000_000;
  private static final long RESERVE = 1_000_000_000 * Account.ALGO;

  private final AlgorandConfig config;
  private final List<Account> genesis = new ArrayList<>();
  private final List<byte[]> keys = new ArrayList<>();
  private final List<String> addresses = new ArrayList<>();

  Population(AlgorandConfig config) {
    this.config = config;
    Dice dice = new Dice(config.seed());
    add(new Account(Account.NOT_PARTICIPATING, RESERVE, 0, 0, 0));
    add(new Account(Account.NOT_PARTICIPATING, RESERVE, 0, 0, 0));
    for (int rank = 1; rank <= config.onlineAccounts(); rank++) {
      long stake = (long) (6e13 / StrictMath.pow(rank, 0.8)) + dice.below(1 << 30);
      long last = genesis.size() < FIRST_LEAVER ? FOREVER : dice.between(100, config.keyRounds());
      add(new Account(Account.ONLINE, stake, 0, 0, last));
    }
    for (int rank = 1; rank <= config.users(); rank++) {
      add(new Account(Account.OFFLINE, 20_000_000 * Account.ALGO / rank, 0, 0, 0));
    }
  }

  int firstUser() {
    return Ledger.FIRST_STAKER + config.onlineAccounts();
  }

  byte[] key(int account) {
    return keys.get(account);
  }

  String address(int account) {
    return addresses.get(account);
  }

  List<Account> genesis() {
    return genesis;
  }

  byte[] genesisJson() {
    ObjectNode json = Json.object();
    ArrayNode allocation = json.putArray("alloc");
    for (int i = 0; i < genesis.size(); i++) {
      Account account = genesis.get(i);
      ObjectNode state = allocation.addObject().put("addr", address(i)).putObject("state");
      state.put("algo", account.microAlgos()).put("onl", account.status());
      if (account.isOnline()) {
        state.put("voteLst", account.voteLast());
      }
    }
    json.put("fees", address(Ledger.FEE_SINK)).put("id", "v1").put("network", "simnet");
    json.put("proto", PROTOCOL).put("rwd", address(Ledger.POOL));
    return Json.bytes(json.put("timestamp", config.genesisTime().getEpochSecond()));
  }

  private void add(Account account) {
    byte[] key = Hashes.of("key" + config.seed(), Ints.toByteArray(genesis.size()));
    genesis.add(account);
    keys.add(key);
    addresses.add(Hashes.address(key));
  }
}
