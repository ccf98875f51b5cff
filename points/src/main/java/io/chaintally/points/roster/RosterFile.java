package io.chaintally.points.roster;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import io.chaintally.files.Column;
import io.chaintally.files.Sheet;
import io.chaintally.schemas.Failure;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** KYC or referrals in a CSV file. */
public final class RosterFile {
  private static final Column ADDRESS =
      Column.required("address", "wallet", "wallet address", "account");
  private static final Column REFERRED =
      Column.required("referee", "referred", "address", "wallet", "wallet address", "account");
  private static final Column REFERRER =
      Column.required("referrer", "referrer address", "referred by", "referer");
  private static final Column SINCE = Column.optional("since", "date", "time", "timestamp");

  /** A provider's export lists those who failed too. */
  private static final Column STATUS =
      Column.optional("status", "kyc status", "kyc", "result", "passed", "approved", "verified");

  private static final Set<String> PASSED = Set.of("passed", "approved", "verified", "yes", "true");
  private static final Set<String> NOT_PASSED =
      Set.of("failed", "rejected", "declined", "pending", "expired", "no", "false");

  /** Earlier times are slips of the hand, and would count from the programme's start. */
  private static final Instant EARLIEST = Instant.parse("2009-01-01T00:00:00Z");

  private record Line(Sheet.Row row, Entry entry) {}

  private final Sheet sheet;
  private final List<Line> lines = new ArrayList<>();

  private RosterFile(
      Path file, Sheet sheet, Instant undated, BiFunction<Sheet.Row, Instant, Entry> reader) {
    this.sheet = sheet;
    if (sheet.rows().isEmpty()) {
      throw new Failure(file + " has no rows", "Check that it is the right file");
    }
    for (Sheet.Row row : sheet.rows()) {
      if (!sheet.has(STATUS) || row.parsed(STATUS, RosterFile::hasPassed)) {
        lines.add(new Line(row, reader.apply(row, row.has(SINCE) ? since(row) : undated)));
      }
    }
    // Of two rows that say the same, the earlier time counts, however the file is sorted.
    lines.sort(Comparator.comparing(line -> line.entry().since()));
  }

  /**
   * Reads who has passed KYC.
   *
   * @param undated the time of a row that has none
   */
  public static RosterFile kyc(Path file, UnaryOperator<String> addresses, Instant undated) {
    return new RosterFile(
        file,
        Sheet.read(file, ADDRESS, SINCE, STATUS),
        undated,
        (row, since) -> Entry.kyc(row.parsed(ADDRESS, addresses), since));
  }

  public static RosterFile referrals(Path file, UnaryOperator<String> addresses, Instant undated) {
    return new RosterFile(
        file,
        Sheet.read(file, REFERRED, REFERRER, SINCE),
        undated,
        (row, since) ->
            Entry.referral(
                row.parsed(REFERRED, addresses), row.parsed(REFERRER, addresses), since));
  }

  public List<Entry> entries() {
    return Lists.transform(lines, Line::entry);
  }

  /** How many rows were left out for their status. */
  public int notPassed() {
    return sheet.rows().size() - lines.size();
  }

  public List<String> otherHeadings() {
    return sheet.otherHeadings();
  }

  /** The same with the line of the entry. */
  public Failure explain(Refusal refusal) {
    return lines
        .get(refusal.index())
        .row()
        .failure(refusal.getMessage() + ", so nothing was stored", refusal.remedy());
  }

  private static Instant since(Sheet.Row row) {
    Instant since = row.time(SINCE);
    if (since.isBefore(EARLIEST)) {
      throw row.failure(since + " is before any chain began", "Correct the year");
    }
    return since;
  }

  private static boolean hasPassed(String status) {
    String word = status.toLowerCase(Locale.ROOT);
    checkArgument(
        PASSED.contains(word) || NOT_PASSED.contains(word),
        "a status is a word such as approved, rejected or pending");
    return PASSED.contains(word);
  }
}
