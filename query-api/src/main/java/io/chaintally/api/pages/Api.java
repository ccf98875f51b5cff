package io.chaintally.api.pages;

import com.google.common.base.Stopwatch;
import io.chaintally.api.Feature;
import io.chaintally.api.Reading;
import java.util.Map;

/** The HTTP API from within the process. Pages show only what it answers, under its limits. */
public interface Api {
  /**
   * A GET request.
   *
   * @param route as it is declared, under the network's prefix
   * @param path the whole path, and query the query, as a client would send them
   * @param age runs since before the reading was taken
   */
  record Request(
      String route,
      String path,
      String query,
      Map<String, String> inPath,
      Map<String, String> inQuery,
      Stopwatch age) {}

  boolean serves(Feature feature);

  /** Returns the JSON, or throws a problem. */
  byte[] answer(Reading reading, Request request);
}
