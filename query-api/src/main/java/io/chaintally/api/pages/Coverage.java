package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.all;
import static io.chaintally.api.pages.Parts.badge;
import static io.chaintally.api.pages.Parts.error;
import static io.chaintally.api.pages.Parts.warning;

import com.google.common.base.Strings;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.pages.Parts.Tone;
import j2html.tags.DomContent;
import org.jspecify.annotations.Nullable;

/** Says how far a token's numbers can be trusted. */
final class Coverage {
  private Coverage() {}

  static boolean isComplete(String coverage) {
    return coverage.equals("complete");
  }

  static DomContent mark(String coverage) {
    return badge(
        coverage,
        switch (coverage) {
          case "complete" -> Tone.SUCCESS;
          case "partial" -> Tone.WARNING;
          default -> Tone.ERROR;
        });
  }

  /** For lists in which only the exceptions should catch the eye. */
  static DomContent markIfLacking(String coverage) {
    return isComplete(coverage) ? all() : mark(coverage);
  }

  static DomContent notice(TokenInfo token) {
    return notice(token.coverage(), token.coverageReason());
  }

  static DomContent notice(String coverage, @Nullable String reason) {
    String why = Untrusted.prose(Strings.nullToEmpty(reason));
    return switch (coverage) {
      case "complete" -> all();
      case "partial" -> warning("Partial coverage: some holders are not known", why);
      default -> error("Unreliable coverage: balances may be wrong or missing", why);
    };
  }
}
