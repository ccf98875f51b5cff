package io.chaintally.app.cli;

import io.chaintally.app.DataFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cookie file holds a node's password, so it must never reach another provider. */
final class NodeCookies {
  private static final Pattern SCOPED = Pattern.compile("([^/=]+:\\d+)=(.+)");

  private NodeCookies() {}

  /**
   * @param cookies each a file, or {@code host:port=file}
   */
  static List<DataFolder.Node> assign(List<DataFolder.Node> nodes, List<String> cookies) {
    List<DataFolder.Node> assigned = new ArrayList<>(nodes);
    for (String cookie : nodes.isEmpty() ? List.<String>of() : cookies) {
      Matcher scoped = SCOPED.matcher(cookie);
      List<DataFolder.Node> meant =
          nodes.stream()
              .filter(
                  node ->
                      scoped.matches()
                          ? node.toString().equalsIgnoreCase(scoped.group(1))
                          : nodes.size() == 1 || node.provider().isLocal())
              .toList();
      Usage.check(
          meant.size() == 1,
          "Say which one of %s a cookie is for: --rpc-cookie HOST:PORT=FILE".formatted(nodes));
      DataFolder.Node node = meant.get(0);
      // Absolute, since it is stored for commands that run in another folder.
      String file =
          Path.of(scoped.matches() ? scoped.group(2) : cookie).toAbsolutePath().toString();
      assigned.set(nodes.indexOf(node), new DataFolder.Node(node.url(), node.headers(), file));
    }
    return assigned;
  }
}
