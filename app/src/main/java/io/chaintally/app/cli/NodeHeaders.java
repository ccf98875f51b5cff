package io.chaintally.app.cli;

import io.chaintally.app.DataFolder;
import io.chaintally.ingest.rpc.Provider;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Headers hold keys, so one provider's must never reach another. */
final class NodeHeaders {
  private NodeHeaders() {}

  /**
   * @param headers by name, or by {@code host/name} or {@code host:port/name}
   */
  static List<DataFolder.Node> assign(List<String> urls, Map<String, String> headers) {
    Set<String> hosts = urls.stream().map(NodeHeaders::hostOf).collect(Collectors.toSet());
    List<DataFolder.Node> nodes =
        urls.stream().map(url -> new DataFolder.Node(url, new HashMap<>(), null)).toList();
    headers.forEach(
        (key, value) -> {
          int slash = key.indexOf('/');
          Usage.check(
              slash >= 0 || hosts.size() <= 1,
              "The nodes are on several hosts: put each header under its host, as in HOST/NAME=VALUE");
          String scope = key.substring(0, Math.max(0, slash)).toLowerCase(Locale.ROOT);
          List<DataFolder.Node> meant =
              nodes.stream()
                  .filter(
                      node ->
                          slash < 0
                              || scope.equals(hostOf(node.url()))
                              || scope.equals(new Provider(node.url()).toString()))
                  .toList();
          Usage.check(
              nodes.isEmpty() || !meant.isEmpty(),
              "A header is for a host that is none of " + hosts);
          meant.forEach(node -> node.headers().put(key.substring(slash + 1), value));
        });
    return nodes;
  }

  private static String hostOf(String url) {
    String address = new Provider(url).toString();
    return address.substring(0, address.lastIndexOf(':'));
  }
}
