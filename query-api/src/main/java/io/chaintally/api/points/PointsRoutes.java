package io.chaintally.api.points;

import static io.chaintally.api.Feature.POINTS;

import io.chaintally.api.Json;
import io.chaintally.api.Parameter;
import io.chaintally.api.Parameters;
import io.chaintally.api.Route;
import java.util.List;
import java.util.function.Function;

/** The routes of points programmes. */
public record PointsRoutes(Programmes programmes) {
  private static final String PREFIX = "/api/v1/points";
  private static final String ACCOUNT = "/addresses/{address}";
  private static final Parameter BATCH =
      Parameter.number("batch", "A published batch that is still kept. Default: the newest.");

  public List<Route> all() {
    return List.of(
        served(
            Route.outside(POINTS, PREFIX, "The programmes that have had a batch"),
            Programmes.ProgrammeList.class,
            request -> programmes.list()),
        served(
            of("", "A programme's rules, and how its batches stand"),
            Programmes.ProgrammeAnswer.class,
            programmes::one),
        served(
            of("/batches", "Its batches and their sources, newest first")
                .takes(Parameter.LIMIT, Parameter.CURSOR),
            Programmes.BatchPage.class,
            programmes::batches),
        served(
            of("/leaderboard", "Its accounts, most points first")
                .takes(Parameter.number("from", "How many accounts to skip."), BATCH)
                .takes(Parameter.LIMIT, Parameter.CURSOR),
            Ranks.RankPage.class,
            request -> new Ranks(programmes.edition(request)).page(request)),
        served(
            of(ACCOUNT, "An address's points and rank").takes(BATCH),
            Account.ScoreAnswer.class,
            request -> programmes.account(request).score()),
        served(
            of(ACCOUNT + "/explanation", "How its points arose").takes(BATCH),
            Account.ExplanationAnswer.class,
            request -> programmes.account(request).explanation()),
        served(
            of(ACCOUNT + "/referrals", "The accounts whose points it has a share in")
                .takes(BATCH, Parameter.LIMIT, Parameter.CURSOR),
            Account.ReferralPage.class,
            request -> programmes.account(request).referrals(request)),
        served(
            of(ACCOUNT + "/proof", "Its Merkle proof").takes(BATCH),
            Account.ProofAnswer.class,
            request -> programmes.account(request).proof()));
  }

  private static Route.Builder of(String path, String summary) {
    return Route.outside(POINTS, PREFIX + "/{programme}" + path, summary)
        .takes(Parameter.text("programme", "A name from " + PREFIX + "."));
  }

  private static <T> Route served(
      Route.Builder route, Class<T> type, Function<Parameters, T> answer) {
    List<String> accepted = route.gives(Route.JSON, type).raw(context -> {}).queryNames();
    return route.raw(
        context -> Json.send(context, answer.apply(new Parameters(context, null, accepted))));
  }
}
