package io.chaintally.simnode.evm;

import java.util.List;

/** Logs that look like transfers at first sight and must be skipped. */
final class MalformedLogs {
  private static final String HUGE = "0x" + "f".repeat(64);

  private MalformedLogs() {}

  static void emit(Draft draft, World world) {
    String from = draft.sender();
    String to = world.anyone();
    String[] single = {Log.TRANSFER_SINGLE, from, from, to};
    String[] batch = {Log.TRANSFER_BATCH, from, from, to};
    List<Log> logs =
        List.of(
            junk(Hex.words("0x1")),
            junk("0x"),
            junk("0x", Log.TRANSFER),
            junk("0x", Log.TRANSFER, from, to),
            junk("0x0102", Log.TRANSFER, from, to),
            junk(Hex.words("0x1"), Log.TRANSFER, from),
            junk(Hex.words("0x1"), single),
            // An offset past the end, one that overflows, a huge length, and unequal lengths.
            junk(Hex.words("0x40", "0x4000", "0x1", "0x7", "0x1", "0x5"), batch),
            junk(Hex.words(HUGE, "0x80", "0x1", "0x7", "0x1", "0x5"), batch),
            junk(Hex.words("0x40", "0x80", "0x7fffffff", "0x7", "0x7fffffff", "0x5"), batch),
            junk(Hex.words("0x40", "0xa0", "0x2", "0x7", "0x8", "0x1", "0x5"), batch));
    Log log = world.dice().pick(logs);
    draft.log(log.address(), log.data(), log.shortTopics().toArray(String[]::new));
  }

  private static Log junk(String data, String... topics) {
    return new Log(Addresses.JUNK, List.of(topics), data);
  }
}
