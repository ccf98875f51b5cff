package io.chaintally.api.pages;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.math.BigInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.BigRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Amounts stay exact, and hostile text stays harmless. */
class ShownValuesTest {
  private static final String LARGEST =
      "115792089237316195423570985008687907853269984665640564039457584007913129639935";

  @Property(seed = "1", tries = 300)
  void anAmountKeepsEveryDigit(
      @ForAll @BigRange(min = "0", max = LARGEST) BigInteger amount,
      @ForAll @IntRange(max = 255) int decimals) {
    Unit unit = new Unit(null, (long) decimals);
    String padded = Strings.padStart(amount.toString(), decimals + 1, '0');
    int point = padded.length() - decimals;
    String whole = padded.substring(0, point).replaceAll("(?<=\\d)(?=(\\d{3})+$)", ",");
    String exact = whole + "." + padded.substring(point);

    assertThat(textOf(unit.aligned(amount.toString()))).isEqualTo(exact.replaceFirst("\\.$", ""));
    assertThat(textOf(unit.amount(amount.toString()))).isEqualTo(exact.replaceFirst("\\.?0*$", ""));
  }

  @Property(seed = "1", tries = 300)
  void anAxisCoversItsValuesWithFewDistinctTicks(
      @ForAll @BigRange(min = "0", max = LARGEST) BigInteger one,
      @ForAll @BigRange(min = "0", max = LARGEST) BigInteger other,
      @ForAll @IntRange(max = 40) int decimals) {
    BigDecimal min = new BigDecimal(one.min(other), decimals);
    BigDecimal max = new BigDecimal(one.max(other), decimals);
    Scale scale = Scale.covering(min, max, BigDecimal.valueOf(1, decimals));

    assertThat(scale.place(min)).isBetween(0.0, 1.0);
    assertThat(scale.place(max)).isBetween(0.0, 1.0);
    assertThat(Lists.transform(scale.ticks(), Scale::label))
        .hasSizeBetween(2, 6)
        .doesNotHaveDuplicates()
        .allSatisfy(label -> assertThat(label).hasSizeLessThan(10));
  }

  @Property(seed = "1", tries = 300)
  void aNameIsShortAndHasNoControls(@ForAll String name, @ForAll String typed) {
    String shown = Untrusted.name(name);

    assertThat(shown.codePoints().count()).isLessThanOrEqualTo(64);
    assertThat(shown.codePoints().map(Character::getType).boxed().toList())
        .doesNotContain((int) Character.CONTROL, (int) Character.FORMAT);
    assertThat(
            Untrusted.highlight("<i>" + shown, "<i>" + typed).render().replaceAll("</?mark>", ""))
        .doesNotContain("<", ">");
  }

  @Test
  void whatDisguisesANameIsMadeVisible() {
    assertThat(Untrusted.name("USD\u200bC \u202eCDSU")).isEqualTo("USD\ufffdC \ufffdCDSU");
    assertThat(Untrusted.name("e" + "\u0301".repeat(50))).isEqualTo("e" + "\u0301".repeat(3));
    assertThat(Untrusted.name("😀".repeat(5000))).isEqualTo("😀".repeat(63) + "…");
    assertThat(Untrusted.name("שקל 日本円")).isEqualTo("שקל 日本円");
  }

  @Test
  void aLinkEscapesItsParts() {
    assertThat(Link.ROOT.at("ibc/AB?", 7).with("q", "a&b=#").with("gone", null))
        .hasToString("/ibc%2FAB%3F/7?q=a%26b%3D%23");
  }

  private static String textOf(DomContent content) {
    return content.render().replaceAll("<[^>]*>", "");
  }
}
