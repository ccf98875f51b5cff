package io.chaintally.simnode.cosmos;

import static io.chaintally.simnode.cosmos.Names.BONDED_POOL;
import static io.chaintally.simnode.cosmos.Names.COIN;
import static io.chaintally.simnode.cosmos.Names.DISTRIBUTION;
import static io.chaintally.simnode.cosmos.Names.FEE_COLLECTOR;
import static io.chaintally.simnode.cosmos.Names.MINT;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.chaintally.simnode.cosmos.Block.Event;
import io.chaintally.simnode.cosmos.Block.Move;
import io.chaintally.simnode.cosmos.Block.Tx;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A block in the making. Each transaction pays {@link #FEE}, and has the SDK's events. */
public final class Draft {
  public static final Coin FEE = new Coin(COIN, 500);
  static final long GAS_LIMIT = 200_000;

  private static final Coin INFLATION = new Coin(COIN, 1_000_000);
  private static final String SEND = "/cosmos.bank.v1beta1.MsgSend";
  private static final String EXECUTE = "/cosmwasm.wasm.v1.MsgExecuteContract";
  private static final String CONTRACT = "_contract_address";

  private final Ledger ledger;
  private final Map<String, Long> sequences;
  private final long height;
  private final List<Event> begin;
  private final List<Tx> transactions = new ArrayList<>();
  private final List<Event> end = new ArrayList<>();
  private List<Event> events = new ArrayList<>();
  private List<Move> moves = new ArrayList<>();
  private Wire message = new Wire();
  private Instant time;
  private String memo = "";

  Draft(Ledger ledger, Map<String, Long> sequences, long height, Instant time) {
    this.ledger = ledger;
    this.sequences = sequences;
    this.height = height;
    this.time = time;
    begin = events;
    create(MINT, INFLATION);
    transfer(MINT, FEE_COLLECTOR, INFLATION);
    Coin collected = new Coin(COIN, balance(COIN, FEE_COLLECTOR));
    transfer(FEE_COLLECTOR, DISTRIBUTION, collected);
    for (int validator = 0; validator < 4; validator++) {
      String share = collected.amount().shiftRight(2) + ".250000000000000000" + COIN;
      emit("commission", "amount", share, "validator", "simvaloper" + validator);
      emit("rewards", "amount", share, "validator", "simvaloper" + validator);
    }
    events = end;
  }

  public long height() {
    return height;
  }

  public BigInteger balance(String token, String address) {
    return ledger.balance(height, token, address);
  }

  /** Later blocks go on from this time. */
  public void setTime(Instant blockTime) {
    time = blockTime;
  }

  /** For the transactions that follow. */
  public void setMemo(String text) {
    memo = text;
  }

  public void send(String from, String to, Coin... coins) {
    succeed(
        from,
        SEND,
        () -> {
          message.put(2, to);
          Stream.of(coins).forEach(coin -> message.put(3, coin.toWire()));
          transfer(from, to, coins);
        });
  }

  /** As before SDK 0.47, its transfer events name no sender. */
  public void multiSend(String from, List<String> receivers, Coin each) {
    succeed(
        from,
        "/cosmos.bank.v1beta1.MsgMultiSend",
        () -> {
          spend(from, times(each, receivers.size()));
          for (String to : receivers) {
            receive(to, each);
            emit("transfer", "recipient", to, "amount", Coin.text(each));
            moves.add(new Move(each.denom(), from, to, each.amount()));
          }
        });
  }

  /** It has no transfer event. */
  public void delegate(String from, Coin coin) {
    succeed(
        from,
        "/cosmos.staking.v1beta1.MsgDelegate",
        () -> {
          spend(from, coin);
          receive(BONDED_POOL, coin);
          emit("delegate", "validator", "simvaloper0", "amount", Coin.text(coin));
          moves.add(new Move(coin.denom(), from, BONDED_POOL, coin.amount()));
        });
  }

  public void withdrawRewards(String to, Coin coin) {
    succeed(
        to,
        "/cosmos.distribution.v1beta1.MsgWithdrawDelegatorReward",
        () -> transfer(DISTRIBUTION, to, coin));
  }

  public void mint(String to, Coin coin) {
    succeed(to, "/osmosis.tokenfactory.v1beta1.MsgMint", () -> create(to, coin));
  }

  public void burn(String from, Coin coin) {
    succeed(
        from,
        "/osmosis.tokenfactory.v1beta1.MsgBurn",
        () -> {
          spend(from, coin);
          emit("burn", "burner", from, "amount", Coin.text(coin));
          moves.add(new Move(coin.denom(), from, null, coin.amount()));
        });
  }

  /** Its message fails, so it pays the fee and does nothing else. */
  public void fail(String sender) {
    open(sender);
    payFee(sender);
    close(sender, SEND, 5, "failed to execute message; message index: 0: insufficient funds");
  }

  /** It runs out of gas after paying, and shows no event, as before SDK 0.44.5. */
  public void failSilently(String sender) {
    open(sender);
    payFee(sender);
    events.clear();
    moves.clear();
    close(sender, SEND, 11, "out of gas in location: WriteFlat: out of gas");
  }

  /** It runs out of gas before the fee is taken. */
  public void reject(String sender) {
    open(sender);
    close(sender, SEND, 11, "out of gas in location: txSize: out of gas");
  }

  /** Calls any contract, which emits one wasm event with these keys and values. */
  public void execute(String sender, String contract, String... attributes) {
    succeed(sender, EXECUTE, () -> call(contract, attributes));
  }

  /** The same event after the transactions, as a scheduler module causes it. */
  public void executeAtEnd(String contract, String... attributes) {
    wasm(contract, attributes);
  }

  /** The initial balances have no event. */
  public void createCw20(String sender, String contract, Map<String, BigInteger> balances) {
    succeed(
        sender,
        "/cosmwasm.wasm.v1.MsgInstantiateContract",
        () -> {
          emit("instantiate", CONTRACT, contract, "code_id", "1");
          ledger.createContract(height, contract);
          balances.forEach((holder, amount) -> ledger.add(height, contract, holder, amount));
        });
  }

  /**
   * Calls a CW20 contract.
   *
   * @param action transfer, send, mint or burn, or one of them with _from
   */
  public void cw20(String sender, String action, Move move) {
    succeed(
        sender,
        EXECUTE,
        () -> {
          List<String> attributes = new ArrayList<>(List.of("action", action));
          if (move.from() != null) {
            ledger.add(height, move.token(), move.from(), move.amount().negate());
            attributes.addAll(List.of("from", move.from()));
          }
          if (move.to() != null) {
            ledger.add(height, move.token(), move.to(), move.amount());
            attributes.addAll(List.of("to", move.to()));
          }
          if (action.endsWith("_from")) {
            attributes.addAll(List.of("by", sender));
          }
          attributes.addAll(List.of("amount", move.amount().toString()));
          call(move.token(), attributes.toArray(String[]::new));
          moves.add(move);
        });
  }

  /** After the transactions, and with no coin_received, as Osmosis pays at an epoch's end. */
  public void payInBulk(String from, List<String> receivers, Coin each) {
    spend(from, times(each, receivers.size()));
    for (String to : receivers) {
      ledger.add(height, each.denom(), to, each.amount());
      emit("transfer", "recipient", to, "sender", from, "amount", Coin.text(each));
    }
  }

  /** With no event at all, as an upgrade can. */
  public void changeSilently(String token, String address, BigInteger delta) {
    ledger.add(height, token, address, delta);
  }

  Block finish(String chainId, String parentHash) {
    String hash = Names.hash((chainId + "/" + height).getBytes(UTF_8));
    return new Block(height, hash, parentHash, time, begin, transactions, end);
  }

  private void succeed(String sender, String type, Runnable effect) {
    open(sender);
    payFee(sender);
    emit("message", "action", type, "sender", sender);
    effect.run();
    close(sender, type, 0, "");
  }

  private void open(String sender) {
    message = new Wire().put(1, sender);
    events = new ArrayList<>();
    moves = new ArrayList<>();
  }

  private void payFee(String sender) {
    transfer(sender, FEE_COLLECTOR, FEE);
    emit("tx", "fee", Coin.text(FEE));
    emit("tx", "acc_seq", sender + "/" + (sequences.merge(sender, 1L, Long::sum) - 1));
  }

  private void close(String sender, String type, int code, String log) {
    Wire any = new Wire().put(1, type).put(2, message);
    byte[] signature = Arrays.copyOf((height + "/" + transactions.size()).getBytes(UTF_8), 64);
    byte[] bytes =
        new Wire()
            .put(1, new Wire().put(1, any).put(2, memo))
            .put(2, new Wire().put(2, new Wire().put(1, FEE.toWire()).put(2, GAS_LIMIT)))
            .put(3, signature)
            .bytes();
    String base64 = Base64.getEncoder().encodeToString(bytes);
    transactions.add(new Tx(Names.hash(bytes), base64, sender, type, code, log, events, moves));
    events = end;
    moves = new ArrayList<>();
  }

  private void call(String contract, String... attributes) {
    emit("execute", CONTRACT, contract);
    wasm(contract, attributes);
  }

  private void wasm(String contract, String... attributes) {
    events.add(new Event("wasm", Lists.asList(CONTRACT, contract, attributes)));
  }

  private void create(String to, Coin coin) {
    receive(to, coin);
    emit("coinbase", "minter", to, "amount", Coin.text(coin));
    moves.add(new Move(coin.denom(), null, to, coin.amount()));
  }

  private void transfer(String from, String to, Coin... coins) {
    spend(from, coins);
    receive(to, coins);
    emit("transfer", "recipient", to, "sender", from, "amount", Coin.text(coins));
    emit("message", "sender", from);
    Stream.of(coins)
        .sorted(Comparator.comparing(Coin::denom))
        .forEach(coin -> moves.add(new Move(coin.denom(), from, to, coin.amount())));
  }

  private void spend(String from, Coin... coins) {
    Stream.of(coins)
        .forEach(coin -> ledger.add(height, coin.denom(), from, coin.amount().negate()));
    emit("coin_spent", "spender", from, "amount", Coin.text(coins));
  }

  private void receive(String to, Coin... coins) {
    Stream.of(coins).forEach(coin -> ledger.add(height, coin.denom(), to, coin.amount()));
    emit("coin_received", "receiver", to, "amount", Coin.text(coins));
  }

  private void emit(String type, String... attributes) {
    events.add(new Event(type, attributes));
  }

  private static Coin times(Coin coin, int count) {
    return new Coin(coin.denom(), coin.amount().multiply(BigInteger.valueOf(count)));
  }
}
