package io.chaintally.app.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** One answer of /metrics. */
public record Scrape(String text) {
  private static final OkHttpClient HTTP = new OkHttpClient();

  public static Scrape of(String server) throws IOException {
    try (Response response =
        HTTP.newCall(new Request.Builder().url(server + "/metrics").build()).execute()) {
      assertThat(response.code()).isEqualTo(200);
      return new Scrape(response.body().string());
    }
  }

  /**
   * The values of a metric's series.
   *
   * @param name without its prefix
   * @param labels such as stage=sink, all of which a series must have
   */
  public List<Double> values(String name, String... labels) {
    return text.lines()
        .filter(line -> line.matches("chaintally_" + name + "[{ ].*"))
        .filter(
            line ->
                Stream.of(labels).allMatch(label -> line.contains(label.replace("=", "=\"") + '"')))
        .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
        .toList();
  }

  public boolean shows(double value, String name, String... labels) {
    return values(name, labels).equals(List.of(value));
  }
}
