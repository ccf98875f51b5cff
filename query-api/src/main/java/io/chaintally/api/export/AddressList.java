package io.chaintally.api.export;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.CharMatcher;
import io.chaintally.chains.ChainFormat;
import io.chaintally.files.Text;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads the addresses in a file that a person keeps: a list, or a table with one column of them.
 *
 * <p>An address that is passed over gets paid, so what may be a damaged one is an error.
 */
final class AddressList {
  private static final Pattern WORD = Pattern.compile("[0-9A-Za-z]+");

  private static final Pattern TEXT = Pattern.compile("[\\p{L}\\p{N}]");

  /** The cell that names the column. Only rows of the table follow it. */
  private static final Pattern COLUMN_NAME =
      Pattern.compile(
          "(?i)(^|[,;\\t|])[ \"]*(wallet[ _]?)?(address|wallet|account)[ \"]*($|[,;\\t|])");

  /** "#1" starts a row. */
  private static final Pattern COMMENT = Pattern.compile("\\s*\"?(#(?![1-9])|//)");

  /** It may have line breaks in it. */
  private static final Pattern QUOTED_CELL = Pattern.compile("(^|[,;\\t|])\"");

  private static final Pattern LIKE_AN_ADDRESS = Pattern.compile("(?i)0x.{4,}|(?=.*[a-z]).{30,}");

  /** An ENS name, or what a spreadsheet makes of digits. */
  private static final Pattern IN_PLACE_OF_AN_ADDRESS =
      Pattern.compile("(?i)\\w\\.eth\\b|\\dE\\+\\d");

  private final ChainFormat format;
  private final Set<String> addresses = new HashSet<>();
  private boolean hasHeading;
  private boolean pastHeadings;

  private AddressList(ChainFormat format) {
    this.format = format;
  }

  /**
   * The addresses in canonical form.
   *
   * @throws IllegalArgumentException with a message that names the line and the remedy
   */
  static Set<String> read(InputStream file, ChainFormat format) throws IOException {
    AddressList list = new AddressList(format);
    BufferedReader lines = Text.reader(file);
    int number = 0;
    for (String line; (line = lines.readLine()) != null; ) {
      int first = ++number;
      try {
        StringBuilder row = new StringBuilder(line);
        boolean isOpen =
            hasOddQuotes(line)
                && QUOTED_CELL.matcher(line).find()
                && !COMMENT.matcher(line).lookingAt();
        for (; isOpen; number++) {
          String more = lines.readLine();
          checkArgument(more != null, "opens a quote that is never closed. Close or remove it");
          row.append(' ').append(more);
          isOpen = !hasOddQuotes(more);
        }
        list.add(row.toString());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("line %d %s".formatted(first, e.getMessage()), e);
      }
    }
    if (list.addresses.isEmpty()) {
      throw new IllegalArgumentException("it has no address. Save it as text or CSV");
    }
    return list.addresses;
  }

  private static boolean hasOddQuotes(String line) {
    return CharMatcher.is('"').countIn(line) % 2 == 1;
  }

  private void add(String line) {
    List<String> words = WORD.matcher(line).results().map(MatchResult::group).toList();
    if (!TEXT.matcher(line).find() || COMMENT.matcher(line).lookingAt()) {
      return;
    }
    List<String> found = addressesAmong(words);
    if (found.isEmpty()) {
      if (pastHeadings || IN_PLACE_OF_AN_ADDRESS.matcher(line).find()) {
        throw new IllegalArgumentException(
            "has no address in \"%s\". Write the address out, or start the line with #"
                .formatted(Text.shortened(line.strip())));
      }
      hasHeading = true;
    } else if (found.size() > 1 && (hasHeading || found.size() < words.size())) {
      throw new IllegalArgumentException(
          "has %d addresses, and it is not clear which are meant. Keep one on each line"
              .formatted(found.size()));
    }
    addresses.addAll(found);
    pastHeadings = !found.isEmpty() || COLUMN_NAME.matcher(line).find();
  }

  private List<String> addressesAmong(List<String> words) {
    List<String> found = new ArrayList<>();
    for (String word : words) {
      // Most words are labels, and an exception for each would be slow.
      if (word.length() >= 30 || LIKE_AN_ADDRESS.matcher(word).matches()) {
        try {
          found.add(format.address(word));
        } catch (IllegalArgumentException e) {
          if (LIKE_AN_ADDRESS.matcher(word).matches()) {
            throw new IllegalArgumentException(
                "has %s, but %s".formatted(Text.shortened(word), e.getMessage()), e);
          }
        }
      }
    }
    return found;
  }
}
