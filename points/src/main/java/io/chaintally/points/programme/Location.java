package io.chaintally.points.programme;

import io.chaintally.files.Column;
import io.chaintally.files.Sheet;
import io.chaintally.schemas.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/**
 * A CSV file or URL that a programme names.
 *
 * @param folder the programme's, from which a path starts
 */
public record Location(Path folder, String written) {
  private static final OkHttpClient HTTP =
      new OkHttpClient.Builder()
          .readTimeout(Duration.ofMinutes(1))
          .callTimeout(Duration.ofMinutes(5))
          .build();

  /** Whether an item of a list is a place to read more items from. */
  static boolean isMeant(String text) {
    return text.matches("(?i)https?://.*|.*\\.(csv|tsv|txt)");
  }

  public Sheet read(Column... columns) {
    HttpUrl url = HttpUrl.parse(written);
    try {
      if (url != null) {
        return download(url, columns);
      }
      try (InputStream bytes = Files.newInputStream(folder.resolve(written))) {
        return Sheet.read(toString(), bytes, columns);
      }
    } catch (IOException e) {
      throw new Failure(
          "%s cannot be read (%s)".formatted(this, e.getClass().getSimpleName()),
          url == null
              ? "Check the path, which starts from the programme's folder"
              : "Check the URL and its server, and try again",
          e);
    }
  }

  private Sheet download(HttpUrl url, Column... columns) throws IOException {
    Request.Builder request = new Request.Builder().url(url);
    if (!url.username().isEmpty()) {
      request.header("Authorization", Credentials.basic(url.username(), url.password()));
    }
    try (Response response = HTTP.newCall(request.build()).execute()) {
      if (response.code() != 200) {
        throw new Failure(
            "%s answered HTTP %d".formatted(this, response.code()), "Check the URL, and try again");
      }
      return Sheet.read(toString(), response.body().byteStream(), columns);
    }
  }

  /** It is shown in public, and any part of a URL but its host may be a key. */
  @Override
  public String toString() {
    HttpUrl url = HttpUrl.parse(written);
    return url != null ? "The file at " + url.host() : written.replaceFirst("://.*", "://...");
  }
}
