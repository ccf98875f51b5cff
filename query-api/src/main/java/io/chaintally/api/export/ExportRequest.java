package io.chaintally.api.export;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.chains.ChainFormat;
import io.chaintally.chains.Moment;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What an export is asked for.
 *
 * @param min the smallest balance that is listed
 */
public record ExportRequest(
    String token,
    @Nullable Moment at,
    ExportFormat format,
    Set<String> excluded,
    BigInteger min,
    Set<Risk> allowed) {
  /** A reason to refuse, which the user can overrule. */
  public enum Risk {
    UNFINAL,
    INCOMPLETE
  }

  private static final int MAX_BODY_MIB = 8;
  private static final Splitter COMMAS = Splitter.on(',').trimResults().omitEmptyStrings();

  static ExportRequest of(Parameters request, Context context, ChainFormat chain)
      throws IOException {
    Set<String> excluded = new HashSet<>(each(request, "exclude", chain::address));
    if (context.method().equals(HandlerType.POST)) {
      excluded.addAll(addressesIn(context.bodyInputStream(), chain));
    }
    return new ExportRequest(
        requireNonNull(request.token()),
        request.at(),
        requireNonNullElse(request.parsed("format", ExportFormat::parse), ExportFormat.CSV),
        excluded,
        requireNonNullElse(request.parsed("min", ExportRequest::amount), BigInteger.ONE),
        Set.copyOf(each(request, "allow", ExportRequest::risk)));
  }

  private static <T> List<T> each(Parameters request, String name, Function<String, T> parser) {
    return requireNonNullElse(
        request.parsed(name, text -> COMMAS.splitToStream(text).map(parser).toList()), List.of());
  }

  private static Set<String> addressesIn(InputStream body, ChainFormat chain) throws IOException {
    byte[] file = body.readNBytes((MAX_BODY_MIB << 20) + 1);
    if (file.length > MAX_BODY_MIB << 20) {
      throw new Problem(
          HttpStatus.CONTENT_TOO_LARGE,
          "The list of exclusions is over %d MiB.".formatted(MAX_BODY_MIB));
    }
    try {
      return AddressList.read(new ByteArrayInputStream(file), chain);
    } catch (IllegalArgumentException | IOException e) {
      throw new Problem(
          HttpStatus.BAD_REQUEST,
          "The list of exclusions is not valid: %s.".formatted(e.getMessage()));
    }
  }

  private static Risk risk(String text) {
    return Enums.getIfPresent(Risk.class, text.toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(() -> new IllegalArgumentException("expected unfinal, incomplete or both"));
  }

  private static BigInteger amount(String text) {
    // A plus sign arrives as a space when a URL leaves it unescaped.
    String number = text.strip().replaceFirst("(?i)e[ +]", "e");
    // Without an exponent, "1.000" could be one, a thousand or a whole token.
    if (number.matches("(?i)[0-9]{1,78}((\\.[0-9]{1,78})?e[0-9]{1,2})?")) {
      BigDecimal amount = new BigDecimal(number);
      if (amount.stripTrailingZeros().scale() <= 0) {
        return amount.toBigIntegerExact();
      }
    }
    throw new IllegalArgumentException(
        "expected a whole number of base units, such as 2500000 or 2.5e18");
  }
}
