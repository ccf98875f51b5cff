package io.chaintally.api.pages;

import com.google.common.escape.Escaper;
import com.google.common.net.UrlEscapers;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An address on this server. Whatever is put into it is escaped. */
record Link(String path, Map<String, String> query) {
  static final Link ROOT = new Link("", Map.of());

  Link at(Object... segments) {
    return new Link(
        Stream.of(segments)
            .map(segment -> "/" + UrlEscapers.urlPathSegmentEscaper().escape(segment.toString()))
            .collect(Collectors.joining("", path, "")),
        query);
  }

  /** A null value takes the parameter away. */
  Link with(String name, @Nullable Object value) {
    Map<String, String> changed = new LinkedHashMap<>(query);
    changed.compute(name, (key, old) -> value == null ? null : value.toString());
    return new Link(path, changed);
  }

  @Override
  public String toString() {
    return query.isEmpty() ? path : path + "?" + queryText();
  }

  String queryText() {
    Escaper escaper = UrlEscapers.urlFormParameterEscaper();
    StringJoiner pairs = new StringJoiner("&");
    query.forEach((name, value) -> pairs.add(escaper.escape(name) + "=" + escaper.escape(value)));
    return pairs.toString();
  }
}
