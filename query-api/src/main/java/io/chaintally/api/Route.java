package io.chaintally.api;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.javalin.http.Context;
import io.javalin.http.ExceptionHandler;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint, declared once for the server and for its OpenAPI document.
 *
 * @param parameters those of the path too
 * @param bodies what a success can look like; none for a route that the document leaves out
 */
public record Route(
    Feature feature,
    List<HandlerType> methods,
    String path,
    String summary,
    List<Parameter> parameters,
    List<Body> bodies,
    Action action) {
  public static final String PREFIX = "/api/v1/{network}";
  public static final String JSON = "application/json";

  /** The shape of a success. */
  public sealed interface Body {}

  /**
   * An {@link Envelope}.
   *
   * @param beside the types of the fields that the route adds
   */
  public record Enveloped(Class<?> data, boolean isList, Map<String, Class<?>> beside)
      implements Body {}

  /**
   * Anything else.
   *
   * @param types what the whole body, or each line or event of a stream, may be; none for text
   */
  public record Plain(String mediaType, List<Class<?>> types) implements Body {}

  /** What serves the route, which decides the limits that it runs under. */
  public sealed interface Action {}

  /** Its answers are cached for each commit, and its time is limited. */
  public non-sealed interface Query extends Action {
    Envelope answer(Reading reading, Parameters request);
  }

  /** A query whose answer can change without a commit. */
  public interface Uncached extends Query {}

  /** It takes a file by POST, and reads that itself. */
  public record Upload(Handler handler) implements Action {}

  /** It writes a long answer. The server limits how many run at once, and for how long. */
  public non-sealed interface Download extends Action {
    void write(Reading reading, Parameters request, Context context) throws IOException;
  }

  /** It checks its own parameters and writes its own answer. Its queries' time is limited. */
  public record Raw(Handler handler) implements Action {}

  /** A raw route for people, which shows its refusals itself, those of the limits too. */
  public record Shown(Handler handler, ExceptionHandler<RuntimeException> refusal)
      implements Action {}

  /** It keeps the connection open. The server limits how many are. */
  public record Events(Handler handler) implements Action {}

  /**
   * It is refused without the key, and its answer is never cached.
   *
   * @param request the JSON that a POST carries, or null for a GET
   */
  public record Keyed(SecretKey key, @Nullable Class<?> request, Handler handler)
      implements Action {}

  /** For monitoring, which has no limits. */
  public record Probe(Handler handler) implements Action {}

  /** Starts a route under a network's prefix. */
  public static Builder of(Feature feature, String path, String summary) {
    return outside(feature, PREFIX + path, summary);
  }

  /** Starts a route by its whole path. */
  public static Builder outside(Feature feature, String path, String summary) {
    return new Builder(feature, path, summary);
  }

  /** A page for browsers, which the document leaves out. */
  public static Route page(Feature feature, String path, Handler handler) {
    return outside(feature, path, "").raw(handler);
  }

  public boolean isInPath(Parameter parameter) {
    return path.contains("{" + parameter.name() + "}");
  }

  public List<String> queryNames() {
    return parameters.stream().filter(each -> !isInPath(each)).map(Parameter::name).toList();
  }

  /** A route's description, which one of the methods that take a handler ends. */
  public static final class Builder {
    private final Feature feature;
    private final String path;
    private final String summary;
    private final List<HandlerType> methods = new ArrayList<>(List.of(HandlerType.GET));
    private final Map<String, Parameter> parameters = new LinkedHashMap<>();
    private final Map<String, Class<?>> beside = new LinkedHashMap<>();
    private final List<Body> bodies = new ArrayList<>();

    private Builder(Feature feature, String path, String summary) {
      this.feature = feature;
      this.path = path;
      this.summary = summary;
      Stream.of(Parameter.NETWORK, Parameter.ADDRESS, Parameter.TOKEN)
          .filter(common -> path.contains("{" + common.name() + "}"))
          .forEach(this::takes);
    }

    /** A path's network, address and token need not be named, nor a list's limit and cursor. */
    @CanIgnoreReturnValue
    public Builder takes(Parameter... taken) {
      Stream.of(taken).forEach(each -> parameters.put(each.name(), each));
      return this;
    }

    /** A raw route's parameters may then come as a form, too. A download takes a file. */
    @CanIgnoreReturnValue
    public Builder alsoByPost() {
      methods.add(HandlerType.POST);
      return this;
    }

    /** A raw route's parameters then come as a form. */
    @CanIgnoreReturnValue
    public Builder onlyByPost() {
      methods.set(0, HandlerType.POST);
      return this;
    }

    /** Declares a field that the handler puts beside {@code data}. */
    @CanIgnoreReturnValue
    public Builder beside(String name, Class<?> type) {
      beside.put(name, type);
      return this;
    }

    /** Declares a body of a download or a raw route: see {@link Plain}. */
    @CanIgnoreReturnValue
    public Builder gives(String mediaType, Class<?>... types) {
      bodies.add(new Plain(mediaType, List.of(types)));
      return this;
    }

    /** Its {@code data} is one record, or for an array class all of them. */
    public Route one(Class<?> data, Query query) {
      bodies.add(new Enveloped(data, false, beside));
      return build(query);
    }

    /** Its {@code data} is a page of records. */
    public Route list(Class<?> item, Query query) {
      takes(Parameter.LIMIT, Parameter.CURSOR);
      bodies.add(new Enveloped(item, true, beside));
      return build(query);
    }

    /** For a raw route to check its request with. */
    public List<String> queryNames() {
      return build(new Raw(context -> {})).queryNames();
    }

    public Route download(Download download) {
      return build(download);
    }

    public Route upload(Handler handler) {
      methods.set(0, HandlerType.POST);
      return build(new Upload(handler));
    }

    public Route raw(Handler handler) {
      return build(new Raw(handler));
    }

    public Route shown(Handler handler, ExceptionHandler<RuntimeException> refusal) {
      return build(new Shown(handler, refusal));
    }

    public Route events(Handler handler) {
      return build(new Events(handler));
    }

    /** A POST if it takes a request, and else a GET. */
    public Route keyed(SecretKey key, @Nullable Class<?> request, Handler handler) {
      methods.set(0, request == null ? HandlerType.GET : HandlerType.POST);
      return build(new Keyed(key, request, handler));
    }

    Route probe(Handler handler) {
      return build(new Probe(handler));
    }

    private Route build(Action action) {
      return new Route(
          feature, methods, path, summary, List.copyOf(parameters.values()), bodies, action);
    }
  }
}
