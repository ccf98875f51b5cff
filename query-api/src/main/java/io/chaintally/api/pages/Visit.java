package io.chaintally.api.pages;

import static io.chaintally.api.pages.Parts.action;
import static io.chaintally.api.pages.Parts.all;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.span;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.chaintally.api.Content;
import io.chaintally.api.Feature;
import io.chaintally.api.Network;
import io.chaintally.api.Networks;
import io.chaintally.api.Parameters;
import io.chaintally.api.Problem;
import io.chaintally.api.Reading;
import io.chaintally.api.Status;
import io.chaintally.api.TokenInfo;
import io.chaintally.api.points.Programmes;
import io.javalin.http.Context;
import j2html.tags.DomContent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One request for a page of a network. All that it asks is answered at one commit. */
final class Visit {
  private final Stopwatch age = Stopwatch.createStarted();
  private final Context context;
  private final Programmes programmes;
  private final Api api;
  private final Status status;
  private final Supplier<Reading> reading;

  Visit(Context context, Networks networks, Programmes programmes, Api api) {
    this.context = context;
    this.programmes = programmes;
    this.api = api;
    status = networks.statusOf(context);
    reading = Suppliers.memoize(() -> networks.read(context));
  }

  Api api() {
    return api;
  }

  Status status() {
    return status;
  }

  Answer answer(String route, Link request, Map<String, String> inPath) {
    return Answer.parse(
        api.answer(
            reading.get(),
            new Api.Request(
                route, request.path(), request.queryText(), inPath, request.query(), age)));
  }

  /** Whether the network has it, and the routes that show it are served. */
  boolean shows(Content content) {
    return status.has().contains(content) && (content == Content.STAKE || explores());
  }

  /** A text of our own about blocks, in the word for what this network's heights count. */
  String worded(String text) {
    String unit = status.heights().unit();
    return text.replace("block", unit)
        .replace("Block", Ascii.toUpperCase(unit.charAt(0)) + unit.substring(1));
  }

  /** Contracts are verified on the networks whose contracts can be NFTs. */
  boolean showsContracts() {
    return api.serves(Feature.CONTRACTS) && status.has().contains(Content.NFTS);
  }

  boolean showsPoints() {
    return api.serves(Feature.POINTS) && programmes.hasAny();
  }

  boolean showsFaucet() {
    return api.serves(Feature.FAUCET) && status.has().contains(Content.FAUCET);
  }

  Network network() {
    return reading.get().network();
  }

  Context context() {
    return context;
  }

  Programmes programmes() {
    if (!api.serves(Feature.POINTS)) {
      throw Problem.notFound("This server has points switched off.");
    }
    return programmes;
  }

  /** The path's parameters and these of the query, for a list that belongs to no network. */
  Parameters request(String... names) {
    Map<String, String> query = new HashMap<>(Maps.toMap(List.of(names), this::text));
    query.put("limit", requireNonNullElse(parameter("limit"), Integer.toString(Question.ROWS)));
    return new Parameters(context.path(), null, context.pathParamMap(), query);
  }

  boolean explores() {
    return api.serves(Feature.EXPLORER);
  }

  /** From the path or the query. Null if it is missing or blank. */
  @Nullable String parameter(String name) {
    String value = context.pathParamMap().getOrDefault(name, context.queryParam(name));
    return value == null || value.isBlank() ? null : value.strip();
  }

  String text(String name) {
    return Strings.nullToEmpty(parameter(name));
  }

  Question ask(String route) {
    return new Question(this, route);
  }

  TokenInfo token(String id) {
    return ask("/tokens/{token}").with("token", id).get().one(TokenInfo.class);
  }

  /** The page's address, in its canonical spelling. */
  String address() {
    return new Parameters(reading.get().network().format(), context.pathParamMap()).address();
  }

  boolean isAddress(String text) {
    try {
      reading.get().network().format().address(text);
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  boolean isFinal(long height) {
    return status.finalHeight() != null && height <= status.finalHeight();
  }

  /** A page of this network. */
  Link to(Object... segments) {
    return Link.ROOT.at(status.network()).at(segments);
  }

  Link apiLink(Object... segments) {
    return Link.ROOT.at("api", "v1", status.network()).at(segments);
  }

  /** This page, from the start of its list. */
  Link here() {
    Link here = new Link(context.path(), Map.of());
    for (String name : context.queryParamMap().keySet()) {
      here = here.with(name, parameter(name));
    }
    return here.with("cursor", null).with("from", null);
  }

  /** A part whose failure is shown in its place, and leaves the rest of the page standing. */
  DomContent attempt(Supplier<DomContent> part) {
    try {
      return part.get();
    } catch (RuntimeException e) {
      return Layout.notice(Problem.from(e, context));
    }
  }

  /** The same for the part that the page is about, whose failure is the page's status. */
  DomContent mainly(Supplier<DomContent> part) {
    try {
      return part.get();
    } catch (RuntimeException e) {
      return refuse(Problem.from(e, context));
    }
  }

  DomContent refuse(Problem problem) {
    context.status(problem.status());
    return Layout.notice(problem);
  }

  /** Links to the pages on both sides, or nothing if the list has only this one. */
  DomContent pager(Answer page, DomContent... beside) {
    if (page.cursor("previous") == null && page.cursor("next") == null) {
      return all();
    }
    return nav(beside)
        .with(turn(page, "previous", "← Previous"), turn(page, "next", "Next →"))
        .withClass("pager")
        .attr("aria-label", "Pages");
  }

  private DomContent turn(Answer page, String direction, String label) {
    String cursor = page.cursor(direction);
    return cursor == null
        ? span(label).withClass("button").attr("aria-disabled", true)
        : action(here().with("cursor", cursor), label);
  }
}
