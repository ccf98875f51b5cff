package io.chaintally.api;

import static io.chaintally.api.Feature.POINTS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import io.chaintally.points.roster.Entry;
import io.chaintally.points.roster.Refusal;
import io.chaintally.points.roster.Roster;
import io.chaintally.points.roster.RosterBook;
import io.chaintally.points.roster.RosterDesk;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * KYC and referrals, for the operator's own server. An entry counts from the moment that it
 * arrives: the key gives no right to name a time, or to take anything away.
 *
 * @param desks by their programmes' names
 */
public record RosterRoutes(SecretKey key, Supplier<Map<String, RosterDesk>> desks) {
  private static final String PREFIX = "/api/v1/points/{programme}";
  private static final Parameter PROGRAMME = Parameter.text("programme", "A programme's name.");
  private static final int MAX_BODY_BYTES = 4096;
  private static final ObjectReader STRICT =
      Json.MAPPER
          .reader()
          .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .withFeatures(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

  public record NewKyc(String address) {}

  public record NewReferral(String address, String referrer) {}

  record RosterLine(
      String address,
      @Nullable String kycSince,
      @Nullable String referrer,
      @Nullable String referredSince) {}

  record RosterAnswer(RosterLine data) {}

  public List<Route> all() {
    return List.of(
        route("/roster/{address}", "An address's KYC and referrer").keyed(key, null, this::show),
        route("/roster/kyc", "Note that an address has passed KYC")
            .keyed(key, NewKyc.class, this::addKyc),
        route("/roster/referrals", "Note who has referred an address")
            .keyed(key, NewReferral.class, this::addReferral));
  }

  private static Route.Builder route(String path, String summary) {
    return Route.outside(POINTS, PREFIX + path, summary)
        .takes(PROGRAMME)
        .gives(Route.JSON, RosterAnswer.class);
  }

  private void show(Context context) {
    RosterDesk desk = desk(context);
    send(context, desk, address(desk, "address", context.pathParam("address")));
  }

  private void addKyc(Context context) {
    RosterDesk desk = desk(context);
    NewKyc body = body(context, NewKyc.class);
    add(context, desk, Entry.kyc(address(desk, "address", body.address()), Instant.now()));
  }

  private void addReferral(Context context) {
    RosterDesk desk = desk(context);
    NewReferral body = body(context, NewReferral.class);
    add(
        context,
        desk,
        Entry.referral(
            address(desk, "address", body.address()),
            address(desk, "referrer", body.referrer()),
            Instant.now()));
  }

  private static void add(Context context, RosterDesk desk, Entry entry) {
    try {
      Budget.waitFor(() -> desk.add(List.of(entry)));
    } catch (Refusal e) {
      throw new Problem(HttpStatus.CONFLICT, e.getMessage() + ".");
    }
    send(context, desk, entry.address());
  }

  private static void send(Context context, RosterDesk desk, String address) {
    RosterBook.Standing standing = Budget.waitFor(() -> desk.book().of(address));
    Roster.Referral referral = standing.referral();
    Json.send(
        context,
        new RosterAnswer(
            new RosterLine(
                address,
                standing.kycSince() == null ? null : standing.kycSince().toString(),
                referral == null ? null : referral.referrer(),
                referral == null ? null : referral.since().toString())));
  }

  private RosterDesk desk(Context context) {
    Parameters.refuseOthers(context, List.of());
    Map<String, RosterDesk> all = desks.get();
    RosterDesk desk = all.get(context.pathParam("programme"));
    if (desk == null) {
      throw Problem.notFound(
          "There is no such programme. Served here: %s."
              .formatted(String.join(", ", all.keySet())));
    }
    return desk;
  }

  private static String address(RosterDesk desk, String name, String text) {
    return requireNonNull(Parameters.parsed(name, text, desk::address));
  }

  private static <T extends Record> T body(Context context, Class<T> type) {
    try {
      T body = STRICT.readValue(context.bodyInputStream().readNBytes(MAX_BODY_BYTES), type);
      if (body == null) {
        throw new IOException("null");
      }
      return body;
    } catch (IOException e) {
      throw new Problem(
          HttpStatus.BAD_REQUEST,
          "Send a JSON object with the fields %s and no others."
              .formatted(
                  Stream.of(type.getRecordComponents()).map(RecordComponent::getName).toList()));
    }
  }
}
