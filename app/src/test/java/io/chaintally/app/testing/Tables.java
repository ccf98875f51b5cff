package io.chaintally.app.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.chaintally.app.embedded.ClickHouseLogin;
import io.chaintally.app.embedded.EmbeddedClickHouse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import okhttp3.Credentials;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** One network's database, asked over HTTP as an analyst would. */
public record Tables(ClickHouseLogin login, String network) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder().readTimeout(Duration.ofMinutes(2)).build();

  /** Audits correct these at moments of their own. */
  private static final String UNRELIABLE =
      "token IN (SELECT token FROM tokens WHERE coverage = 'unreliable')";

  public static Tables onStack(String network) {
    return new Tables(
        Stack.platform().clickHouse().login(EmbeddedClickHouse.User.ANALYST), network);
  }

  /** Rows with every value as text and NULL as null. */
  public List<List<String>> sql(String query) {
    Request request =
        new Request.Builder()
            .url(login.url() + "/?default_format=JSONCompactEachRow&database=" + network)
            .header("Authorization", Credentials.basic(login.user(), login.password()))
            .post(RequestBody.create(query.getBytes(UTF_8)))
            .build();
    try (Response response = HTTP.newCall(request).execute()) {
      String body = response.body().string();
      checkState(response.isSuccessful(), body);
      List<List<String>> rows = new ArrayList<>();
      for (String line : Splitter.on('\n').omitEmptyStrings().split(body)) {
        List<String> row = new ArrayList<>();
        JSON.readTree(line)
            .forEach(cell -> row.add(cell.isContainerNode() ? cell.toString() : cell.asText(null)));
        rows.add(row);
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long number(String query) {
    return Long.parseLong(sql(query).get(0).get(0));
  }

  /**
   * Whether the newest stored block is this one. False too while ClickHouse or the database is not
   * there.
   */
  public boolean isAt(long height, @Nullable String hash) {
    try {
      List<List<String>> top =
          sql("SELECT height, hash FROM blocks WHERE height = (SELECT indexed_height FROM status)");
      return !top.isEmpty()
          && top.get(0).get(0).equals(Long.toString(height))
          && (hash == null || hash.equals(top.get(0).get(1)));
    } catch (IllegalStateException | UncheckedIOException e) {
      return false;
    }
  }

  /** Every view that has no parameter, but those that depend on the moment. */
  public Map<String, List<String>> dump() {
    Map<String, List<String>> views = new TreeMap<>();
    for (List<String> view :
        sql(
            "SELECT table, has(groupArray(name), 'token') FROM system.columns WHERE database = currentDatabase()"
                + " AND NOT startsWith(table, '_') AND table NOT IN ('status', 'nft_metadata') GROUP BY table")) {
      String name = view.get(0);
      boolean audited = view.get(1).equals("1") && !name.equals("transfers");
      views.put(
          name,
          Expected.sorted(
              sql("SELECT * FROM " + name + (audited ? " WHERE NOT " + UNRELIABLE : ""))));
    }
    views.put(
        "unreliable",
        Expected.sorted(
            sql("SELECT token, name, transfers, first_height FROM tokens WHERE " + UNRELIABLE)));
    views.put(
        "status",
        Expected.sorted(sql("SELECT chain, start_height, indexed_height, addresses FROM status")));
    views.put(
        "lookups",
        checksum("key, height, detail, count, tag, parties", "_lookups_at", "count > 0"));
    views.put("items", checksum("party, token, item, owner", "_items_at", "true"));
    return views;
  }

  private List<String> checksum(String columns, String view, String condition) {
    return sql("SELECT sum(cityHash64(*)) FROM (SELECT DISTINCT %s FROM %s(position = (SELECT sequence FROM status)) WHERE %s)"
            .formatted(columns, view, condition))
        .get(0);
  }

  public void assertSameAs(Map<String, List<String>> clean) {
    Map<String, List<String>> own = dump();
    assertThat(own.keySet()).isEqualTo(clean.keySet()).contains("balances", "token_days");
    clean.forEach(
        (view, rows) -> {
          List<String> actual = requireNonNull(own.get(view));
          // Only the differences, since a view can have very many rows.
          assertThat(
                  Iterables.limit(
                      Sets.symmetricDifference(Set.copyOf(actual), Set.copyOf(rows)), 10))
              .as(view)
              .isEmpty();
          assertThat(actual.size()).as(view).isEqualTo(rows.size());
        });
  }
}
