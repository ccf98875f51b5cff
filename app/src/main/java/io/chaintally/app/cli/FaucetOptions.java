package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.io.ByteStreams;
import com.google.common.io.CharStreams;
import io.chaintally.app.faucet.FaucetKey;
import io.chaintally.app.faucet.FaucetSettings;
import io.chaintally.files.Text;
import io.chaintally.ingest.rpc.RpcClient;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** An EVM network's faucet. Its key is no option, which the process list would show. */
final class FaucetOptions {
  private static final String KEY_VARIABLE = "CHAINTALLY_FAUCET_KEY";
  private static final int DECIMALS = 18;
  private static final int PAYMENTS_A_DAY = 100;
  private static final int MAX_COOLDOWN_MINUTES = 365 * 24 * 60;
  private static final int MAX_KEY_BYTES = 1024;

  @Option(
      names = "--faucet-amount",
      paramLabel = "COINS",
      description = "EVM: run a faucet that pays this much, such as 0.1.")
  private @Nullable BigDecimal amount;

  @Option(
      names = "--faucet-key-file",
      paramLabel = "FILE",
      description =
          "EVM: the faucet's private key, in hex. Default: the key in " + KEY_VARIABLE + ".")
  private @Nullable Path keyFile;

  @Option(
      names = "--faucet-cooldown",
      paramLabel = "MINUTES",
      description = "EVM: how long an address and a client wait (default: ${DEFAULT-VALUE}).")
  private int cooldown = 24 * 60;

  @Option(
      names = "--faucet-daily-cap",
      paramLabel = "COINS",
      description =
          "EVM: the most that it pays in any 24 hours. Default: " + PAYMENTS_A_DAY + " payments.")
  private @Nullable BigDecimal dailyCap;

  boolean isOn() {
    return amount != null;
  }

  void checkUsage() {
    Usage.check(
        cooldown >= 1 && cooldown <= MAX_COOLDOWN_MINUTES,
        "--faucet-cooldown takes 1 to " + MAX_COOLDOWN_MINUTES);
    Usage.check(isOn() || (keyFile == null && dailyCap == null), "A faucet needs --faucet-amount");
    Usage.check(
        !isOn() || amount().compareTo(dailyCap()) <= 0,
        "--faucet-daily-cap is less than --faucet-amount");
  }

  /** Only for a faucet that is on. It reads the key. */
  FaucetSettings settings(RpcClient rpc) {
    return new FaucetSettings(
        new FaucetKey(keyText()), rpc, amount(), Duration.ofMinutes(cooldown), dailyCap());
  }

  private BigInteger amount() {
    return wei("--faucet-amount", requireNonNull(amount));
  }

  private BigInteger dailyCap() {
    return dailyCap == null
        ? amount().multiply(BigInteger.valueOf(PAYMENTS_A_DAY))
        : wei("--faucet-daily-cap", dailyCap);
  }

  private static BigInteger wei(String option, BigDecimal coins) {
    Usage.check(
        coins.signum() > 0
            && coins.stripTrailingZeros().scale() <= DECIMALS
            && coins.compareTo(BigDecimal.TEN.pow(30)) <= 0,
        "%s takes whole coins above 0 and up to 1e30, with at most %d decimals"
            .formatted(option, DECIMALS));
    return coins.movePointRight(DECIMALS).toBigIntegerExact();
  }

  private String keyText() {
    if (keyFile == null) {
      String text = Strings.nullToEmpty(System.getenv(KEY_VARIABLE));
      Usage.check(
          !text.isEmpty(), "A faucet needs its key, from --faucet-key-file or " + KEY_VARIABLE);
      return text;
    }
    try (InputStream in = Files.newInputStream(keyFile)) {
      return CharStreams.toString(Text.reader(ByteStreams.limit(in, MAX_KEY_BYTES)));
    } catch (IOException e) {
      // Without the path or the cause: the key itself may have been given in its place.
      throw new Failure(
          "Cannot read the file given to --faucet-key-file", "Check its path and its rights");
    }
  }
}
