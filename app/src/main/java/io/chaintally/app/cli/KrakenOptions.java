package io.chaintally.app.cli;

import io.chaintally.ingest.rpc.Provider;
import io.chaintally.prices.kraken.Kraken;
import java.util.ArrayList;
import java.util.List;
import okhttp3.HttpUrl;
import picocli.CommandLine.Option;

/** Where Kraken is asked, if the user wants its prices. */
final class KrakenOptions {
  @Option(
      names = "--kraken-url",
      paramLabel = "URL",
      description = "A proxy or a mirror in place of " + Kraken.URL + ". Repeats.")
  private List<String> urls = new ArrayList<>();

  List<Provider> providers() {
    Usage.check(
        urls.stream().allMatch(url -> HttpUrl.parse(url) != null),
        "--kraken-url takes a URL such as " + Kraken.URL);
    return (urls.isEmpty() ? List.of(Kraken.URL) : urls).stream().map(Provider::new).toList();
  }
}
