package io.chaintally.api;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How one process is doing with one network. All of it is public.
 *
 * @param progress null unless the process runs ingest and has heard the node's head
 */
@JsonIgnoreProperties(ignoreUnknown = true)
public record Report(List<Stage> stages, @Nullable Progress progress, List<Provider> providers) {
  /** How long a stage may go without a report before it counts as silent. */
  public static final Duration LIFETIME = Duration.ofSeconds(15);

  private static final Pattern URL =
      Pattern.compile("(\\w+://)(?:[^/?#\\s]*@)?([^/?#\\s)]*)[^\\s)]*");

  /** From the best to the worst. */
  public enum State {
    RUNNING,
    PAUSED,
    STOPPED,
    SILENT;

    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A stage of the pipeline. It has a problem unless it is running. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Stage(String stage, State state, @Nullable String problem, long restarts) {
    public Stage {
      problem = problem == null ? null : publishable(problem);
    }
  }

  /**
   * How far ingest has come.
   *
   * @param targetHeight the node's head, or the last block that was asked for if that is lower
   * @param done whether all up to the target is readable and audited
   * @param backfilling whether it has yet to index what the node had when the process started
   * @param lagSeconds for how long the oldest block that is not indexed has been known
   */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Progress(
      long headHeight,
      long targetHeight,
      long publishedHeight,
      long indexedHeight,
      boolean done,
      boolean backfilling,
      double lagSeconds) {}

  /** A node, named by its host and port. */
  @JsonIgnoreProperties(ignoreUnknown = true)
  public record Provider(
      String provider,
      String state,
      @Nullable Double latencyMillis,
      long requests,
      long calls,
      long failures,
      long retries,
      int batchSize,
      int concurrency,
      int inFlight,
      @Nullable String lastError) {
    public Provider {
      lastError = lastError == null ? null : publishable(lastError);
    }
  }

  /** Libraries quote URLs in their errors, and all but a URL's host and port can be secret. */
  public static String publishable(String text) {
    return text.contains("://") ? URL.matcher(text).replaceAll("$1$2") : text;
  }

  /**
   * Takes each stage from the process in which it does best. So one that was replaced, or whose
   * shards others have taken over, does not count.
   *
   * @param reports the newest first
   */
  static Report combine(List<Report> reports) {
    List<Stage> stages = new ArrayList<>();
    Report ofIngest = new Report(List.of(), null, List.of());
    for (String name : List.of("ingest", "topology", "sink")) {
      Stage best = new Stage(name, State.SILENT, silenceOf(name), 0);
      for (Report report : reports) {
        for (Stage stage : report.stages()) {
          if (stage.stage().equals(name) && stage.state().compareTo(best.state()) < 0) {
            best = stage;
            ofIngest = name.equals("ingest") ? report : ofIngest;
          }
        }
      }
      stages.add(best);
    }
    return new Report(stages, ofIngest.progress(), ofIngest.providers());
  }

  /** Each once, since stages often share one. */
  List<String> problems() {
    return stages.stream().map(Stage::problem).filter(Objects::nonNull).distinct().toList();
  }

  private static String silenceOf(String stage) {
    return "No " + stage + " has reported lately. Check that one runs and reaches ClickHouse.";
  }
}
