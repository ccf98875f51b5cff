package io.chaintally.points.programme;

import io.chaintally.files.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a programme's lists of addresses. An item is written out, or is a CSV file of more. */
record ListReader(YamlFields top, Addresses addresses, Span programme) {
  private static final Column ADDRESS = Column.required("address", "wallet");
  private static final Column FROM = Column.optional("from", "since", "time", "date");
  private static final Column ACCOUNT = Column.required("account", "owner");
  private static final Column POINTS = Column.required("points");
  private static final int MAX_REASON = 500;

  Map<String, Long> exclusions(List<Asset> assets) {
    Map<String, Long> exclusions = new HashMap<>();
    for (Asset asset : assets) {
      asset.custodians().forEach(each -> exclusions.merge(each, asset.span().from(), Math::min));
    }
    for (Yaml item : top.items("exclude")) {
      if (!item.isMapping() && !Location.isMeant(item.text("exclude"))) {
        exclusions.put(item.parsed("an excluded address", addresses::spell), programme.from());
        continue;
      }
      for (Fields row : rows(item, "this exclusion", ADDRESS, FROM, Column.optional("reason"))) {
        exclusions.merge(address(row, "address"), since(row), Math::min);
      }
    }
    return exclusions;
  }

  Map<String, Programme.Linked> links() {
    Map<String, Programme.Linked> links = new HashMap<>();
    Set<String> accounts = new HashSet<>();
    for (Yaml item : top.items("links")) {
      for (Fields row : rows(item, "this link", ADDRESS, ACCOUNT, FROM)) {
        String address = address(row, "address");
        Programme.Linked link = new Programme.Linked(address(row, "account"), since(row));
        if (address.equals(link.account())) {
          continue;
        }
        Programme.Linked earlier = links.put(address, link);
        if (earlier != null && !earlier.equals(link)) {
          throw row.failure(address + " is linked twice", "Remove one of its links");
        }
        accounts.add(link.account());
        if (accounts.contains(address) || links.containsKey(link.account())) {
          throw row.failure(
              "an account would itself be linked to another",
              "Link each address straight to the account that gets the points");
        }
      }
    }
    return links;
  }

  List<Programme.Correction> corrections() {
    List<Programme.Correction> corrections = new ArrayList<>();
    for (Yaml item : top.items("corrections")) {
      for (Fields row :
          rows(item, "this correction", ADDRESS, POINTS, Column.required("reason"), FROM)) {
        String reason = row.text("reason");
        if (reason.length() > MAX_REASON) {
          throw row.failure("the reason has more than 500 characters", "Shorten it");
        }
        // One that is dated after the end would otherwise never count.
        long time = Math.min(since(row), programme.to());
        corrections.add(
            new Programme.Correction(address(row, "address"), row.decimal("points"), reason, time));
      }
    }
    return corrections;
  }

  private long since(Fields row) {
    return Math.max(row.time("from", Span.ALWAYS), programme.from());
  }

  private String address(Fields row, String key) {
    return row.parsed(key, addresses::spell);
  }

  private static List<Fields> rows(Yaml item, String what, Column... columns) {
    return !item.isMapping() && Location.isMeant(item.text(what))
        ? CsvFields.read(item.location(what), columns)
        : List.of(item.fields(what, Stream.of(columns).map(Column::name).toArray(String[]::new)));
  }
}
