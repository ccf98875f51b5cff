package io.chaintally.app.cli;

import com.google.common.collect.Lists;
import io.chaintally.wallet.bitcoin.Endpoint;
import java.util.List;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A network and where it is asked. Any part may still be open. */
record WalletPlace(
    @Nullable String network, @Nullable String data, @Nullable String api, List<String> providers) {
  static final WalletPlace OPEN = new WalletPlace(null, null, null, List.of());

  /** The setting that names the network in use. */
  static final String IN_USE = "network";

  /** With a network's name, the setting that has its place. */
  static final String SAVED = "place ";

  boolean hasSource() {
    return data != null || api != null || !providers.isEmpty();
  }

  WalletPlace named(@Nullable String name) {
    return new WalletPlace(name, data, api, providers);
  }

  /** Without any key. */
  String source() {
    if (!providers.isEmpty()) {
      return String.join(", ", Lists.transform(providers, one -> Endpoint.parse(one).toString()));
    }
    HttpUrl url = api == null ? null : HttpUrl.parse(api);
    return url != null ? "the index at " + url.host() + ":" + url.port() : "the index in " + data;
  }

  @Override
  public String toString() {
    return network + " from " + source();
  }
}
