package io.chaintally.simnode.bitcoin;

import io.chaintally.simnode.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * A transaction, whose signatures are only noise of the right size.
 *
 * @param spent none in a coinbase
 */
@SuppressWarnings("ArrayRecordComponent") // Transactions are compared by id.
public record Tx(String id, List<Output> spent, List<Output> outputs, byte[] raw) {
  static final String NO_HASH = "0".repeat(64);

  record Payment(Script script, long amount) {}

  static Tx of(long height, List<Output> spent, List<Payment> payments, Dice dice) {
    Random noise = new Random(dice.nextSeed());
    Wire body = new Wire().count(Math.max(1, spent.size()));
    if (spent.isEmpty()) {
      body.hash(NO_HASH).number(-1, 4).counted(noise(noise, 12)).number(-1, 4);
    }
    for (Output output : spent) {
      body.hash(output.transaction()).number(output.index(), 4);
      body.counted(noise(noise, output.script().kind().signatureBytes)).number(-3, 4);
    }
    body.count(payments.size());
    payments.forEach(each -> body.number(each.amount(), 8).counted(each.script().bytes()));
    byte[] raw = new Wire().number(2, 4).raw(body.bytes()).number(0, 4).bytes();
    String id = Wire.shown(Wire.doubleHash(raw));
    if (spent.stream().anyMatch(output -> output.script().kind().witnessBytes > 0)) {
      Wire whole = new Wire().number(2, 4).number(0, 1).number(1, 1).raw(body.bytes());
      for (Output output : spent) {
        int size = output.script().kind().witnessBytes;
        whole.count(size == 0 ? 0 : 1);
        if (size > 0) {
          whole.counted(noise(noise, size));
        }
      }
      raw = whole.number(0, 4).bytes();
    }
    List<Output> outputs = new ArrayList<>();
    payments.forEach(
        each -> outputs.add(new Output(id, outputs.size(), height, each.script(), each.amount())));
    return new Tx(id, spent, outputs, raw);
  }

  public long value() {
    return outputs.stream().mapToLong(Output::amount).sum();
  }

  public long fee() {
    return spent.isEmpty() ? 0 : spent.stream().mapToLong(Output::amount).sum() - value();
  }

  private static byte[] noise(Random random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }
}
