package io.chaintally.chains.evm;

import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Event;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** EVM addresses are lower-case hex. A token is a contract, with a suffix where it has several. */
public final class EvmFormat implements ChainFormat {
  public static final String NAME = "evm";
  public static final String ZERO_ADDRESS = "0x" + "0".repeat(40);

  private static final Pattern ADDRESS = Pattern.compile("(?:0x)?([0-9a-f]{40})");
  private static final Pattern TOKEN =
      Pattern.compile(ADDRESS + "(?::(?:(erc20|erc721)|([0-9]{1,78})|0x([0-9a-f]{1,64})))?");
  private static final Pattern HASH = Pattern.compile("(?:0x)?([0-9a-f]{64})");

  /** EIP-7702. */
  private static final Pattern DELEGATION = Pattern.compile("0xef0100([0-9a-f]{40})");

  /** Ethereum's own. The types of rollups can come from contracts. */
  private static final Set<String> SIGNED_TYPES = Set.of("0", "1", "2", "3", "4");

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean hasContracts() {
    return true;
  }

  @Override
  public String address(String text) {
    Matcher matcher = ADDRESS.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      throw new IllegalArgumentException("an address is 0x and 40 hex digits");
    }
    return "0x" + matcher.group(1);
  }

  @Override
  public String token(String text) {
    String lowerCase = text.strip().toLowerCase(Locale.ROOT);
    if (lowerCase.equals(NATIVE)) {
      return NATIVE;
    }
    Matcher matcher = TOKEN.matcher(lowerCase);
    if (!matcher.matches()) {
      throw new IllegalArgumentException(
          "a token is native, a contract address, or contract:id for ERC-1155");
    }
    String contract = "0x" + matcher.group(1);
    if (matcher.group(2) != null) {
      return contract + ":" + matcher.group(2);
    }
    if (matcher.group(3) != null) {
      return contract + ":" + new BigInteger(matcher.group(3));
    }
    if (matcher.group(4) != null) {
      return contract + ":" + new BigInteger(matcher.group(4), 16);
    }
    return contract;
  }

  @Override
  public String hash(String text) {
    Matcher matcher = HASH.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      throw new IllegalArgumentException("a hash is 0x and 64 hex digits");
    }
    return "0x" + matcher.group(1);
  }

  @Override
  public boolean hasLogs() {
    return true;
  }

  @Override
  public @Nullable Event event(List<String> topics, String data) {
    return StandardEvents.decode(topics, data);
  }

  @Override
  public @Nullable String delegate(String code) {
    Matcher matcher = DELEGATION.matcher(code);
    return matcher.matches() ? "0x" + matcher.group(1) : null;
  }

  @Override
  public boolean provesNoContract(@Nullable String transactionType) {
    return transactionType != null && SIGNED_TYPES.contains(transactionType);
  }

  @Override
  public @Nullable String whyUntracked(String token, String address) {
    return address.equals(ZERO_ADDRESS) && !token.equals(NATIVE)
        ? "Transfers from and to the zero address count as mints and burns."
        : null;
  }
}
