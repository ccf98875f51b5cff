package io.chaintally.points.programme;

import static com.google.common.base.Preconditions.checkArgument;
import static java.math.BigDecimal.ONE;
import static java.math.BigDecimal.ZERO;

import io.chaintally.chains.ChainFormat;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads a programme's YAML file, and the lists that it names. */
public final class ProgrammeFile {
  public static final int MAX_DECIMALS = 18;

  private static final long DAY = 86_400;
  private static final long SHORTEST_BATCH = 10;

  private static final int DEFAULT_KEEP = 8;
  private static final int MAX_KEEP = 1000;

  private final YamlFields top;
  private final Span span;
  private final AssetReader reader;

  private ProgrammeFile(Path file, Map<String, ChainFormat> networks) {
    top =
        Yaml.read(file)
            .fields(
                "the programme",
                "name",
                "start",
                "end",
                "every",
                "decimals",
                "keep",
                "leaf",
                "assets",
                "boosts",
                "boostCap",
                "referrals",
                "exclude",
                "links",
                "corrections");
    span = top.span("start", "end", new Span(top.time("start"), Span.NEVER));
    reader = new AssetReader(networks, span);
  }

  /**
   * Whatever is wrong is a {@link Failure} that names the line.
   *
   * @param networks the format of each network that is indexed
   */
  public static Programme read(Path file, Map<String, ChainFormat> networks) {
    return new ProgrammeFile(file, networks).programme();
  }

  public static boolean isName(String text) {
    return text.matches("[A-Za-z0-9][\\w.-]{0,63}");
  }

  private Programme programme() {
    String name = top.parsed("name", ProgrammeFile::name);
    List<Asset> assets = reader.assets(top.items("assets"));
    if (assets.isEmpty()) {
      throw top.failure("the programme has no assets", "List what earns points under assets");
    }
    List<Programme.Boost> boosts = top.items("boosts").stream().map(reader::boost).toList();
    Addresses addresses = reader.addresses();
    ListReader lists = new ListReader(top, addresses, span);
    return new Programme(
        name,
        span,
        every(),
        top.has("decimals") ? (int) top.whole("decimals", 0, MAX_DECIMALS) : MAX_DECIMALS,
        top.has("keep") ? (int) top.whole("keep", 2, MAX_KEEP) : DEFAULT_KEEP,
        leaf(addresses),
        assets,
        boosts,
        boosts.isEmpty() && !top.has("boostCap") ? ONE : top.atLeast("boostCap", ONE),
        referralRates(),
        lists.exclusions(assets),
        lists.links(),
        lists.corrections(),
        addresses);
  }

  private static String name(String text) {
    checkArgument(
        isName(text),
        "a name is up to 64 letters, digits, dots, dashes and underscores, such as season-1");
    return text;
  }

  private long every() {
    long every = top.has("every") ? top.seconds("every") : DAY;
    if (every < SHORTEST_BATCH) {
      throw top.get("every").failure("every is less than 10s", "Make it longer");
    }
    return every;
  }

  private Programme.Leaf leaf(Addresses addresses) {
    if (top.has("leaf")) {
      return top.parsed(
          "leaf",
          text -> {
            checkArgument(text.matches("address|string"), "it must be address or string");
            return Programme.Leaf.valueOf(text.toUpperCase(Locale.ROOT));
          });
    }
    return !addresses.takesOthers()
            && addresses.formats().stream().allMatch(ProgrammeFile::hasSolidityAddresses)
        ? Programme.Leaf.ADDRESS
        : Programme.Leaf.STRING;
  }

  private static boolean hasSolidityAddresses(ChainFormat format) {
    String sample = "0x" + "1".repeat(40);
    try {
      return format.address(sample).equals(sample);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private List<BigDecimal> referralRates() {
    if (!top.has("referrals")) {
      return List.of();
    }
    YamlFields rates = top.get("referrals").fields("referrals", "level1", "level2");
    return List.of(rate(rates, "level1"), rates.has("level2") ? rate(rates, "level2") : ZERO);
  }

  private static BigDecimal rate(YamlFields rates, String key) {
    BigDecimal rate = rates.atLeast(key, ZERO);
    if (rate.compareTo(ONE) > 0) {
      throw rates.get(key).failure(key + " is more than 100%", "Write a quarter as 25% or 0.25");
    }
    return rate;
  }
}
