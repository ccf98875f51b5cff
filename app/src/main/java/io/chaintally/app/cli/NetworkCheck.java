package io.chaintally.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import com.google.common.io.Closer;
import io.chaintally.app.Estimate;
import io.chaintally.app.NetworkPlan;
import io.chaintally.ingest.ChainSource;
import io.chaintally.ingest.Finding;
import io.chaintally.ingest.NodeProbe;
import io.chaintally.ingest.Survey;
import io.chaintally.ingest.evm.availability.EvNode;
import io.chaintally.ingest.rpc.Provider;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks one network's providers, and estimates its backfill. */
final class NetworkCheck {
  private static final String NODE_REMEDY = "Check --rpc, and try again.";

  /**
   * What is known of the index.
   *
   * @param start null while no block is stored
   * @param unread whether there may be one that cannot be read now
   */
  record Index(Map<String, String> source, @Nullable Long start, long height, boolean unread) {
    static final Index NEW = new Index(Map.of(), null, -1, false);
    static final Index UNREAD = new Index(Map.of(), null, -1, true);
  }

  private final NetworkOptions options;
  private final NetworkPlan plan;
  private final Index index;
  private final Checklist list;
  private final Map<String, NodeProbe> fitting = new LinkedHashMap<>();
  private final Map<String, String> chain;
  private boolean heldBack;

  NetworkCheck(NetworkOptions options, NetworkPlan plan, Index index, Checklist list) {
    this.options = options;
    this.plan = plan;
    this.index = index;
    this.list = list;
    chain = new HashMap<>(index.source());
  }

  /** Returns the bytes that the backfill will store, or 0 if that is not known. */
  long run() throws IOException {
    try (Closer opened = Closer.create()) {
      List<Provider> providers = options.providers();
      for (int i = 0; i < providers.size(); i++) {
        NodeProbe probe = options.probe(providers.get(i), plan);
        opened.register(probe::close);
        contact("%s, provider %d (%s)".formatted(plan.name(), i + 1, providers.get(i)), probe);
      }
      EvNode evNode = plan.evNode();
      if (evNode != null) {
        list.check(
            "%s, ev-node (%s)".formatted(plan.name(), evNode),
            "Check --evnode.",
            () -> "Its blocks up to %d are on Celestia.".formatted(evNode.includedHeight()));
      }
      if (fitting.isEmpty()) {
        return 0;
      }
      checkFaucet();
      Survey survey = list.attempt(plan.name(), NODE_REMEDY, () -> survey(opened));
      if (survey == null) {
        return 0;
      }
      long next = Math.max(survey.start(), index.height() + 1);
      if (index.start() != null) {
        list.add(
            Finding.ok(
                plan.name(),
                "The options and the nodes fit the stored network, which resumes at block %d."
                    .formatted(next)));
      }
      fitting.forEach((subject, probe) -> abilities(subject, probe, survey.start(), next));
      String account = fitting.values().iterator().next().backfill();
      if (account != null) {
        list.add(Finding.ok(plan.name() + ", backfill", account));
        return 0;
      }
      return estimate(survey, next);
    }
  }

  private void checkFaucet() {
    String subject = plan.name() + ", faucet";
    Optional<Finding> funds =
        list.attempt(
            subject,
            NODE_REMEDY,
            () -> Optional.ofNullable(options.faucet()).map(faucet -> faucet.check(subject)));
    if (funds != null) {
      funds.ifPresent(list::add);
    }
  }

  private void contact(String subject, NodeProbe probe) {
    NodeProbe.Contact contact = list.attempt(subject, "", probe::contact);
    if (contact == null) {
      return;
    }
    if (!Maps.difference(chain, contact.identity()).entriesDiffering().isEmpty()) {
      list.add(
          Finding.fail(
              subject,
              "%s, and that is not the chain of %s. Correct the URL."
                  .formatted(
                      contact.name(),
                      index.source().isEmpty() ? "the providers above" : "the stored network")));
      return;
    }
    chain.putAll(contact.identity());
    fitting.put(subject, probe);
    heldBack |= contact.heldBack();
    list.add(
        Finding.ok(
            subject,
            "%s, at %s %d. It answers in %d ms."
                .formatted(
                    contact.name(),
                    probe.headUnit(),
                    contact.head(),
                    contact.latency().toMillis())));
  }

  private Survey survey(Closer opened) {
    NetworkPlan.Feed feed = requireNonNull(plan.feed());
    ChainSource source = feed.connect().get();
    opened.register(source::close);
    return new Survey(source, feed.range(), index.source(), index.start());
  }

  private void abilities(String subject, NodeProbe probe, long start, long next) {
    List<Finding> found = list.attempt(subject, NODE_REMEDY, () -> probe.abilities(start, next));
    for (Finding each : requireNonNullElse(found, List.<Finding>of())) {
      list.add(new Finding(each.level(), subject + ", " + each.subject(), each.text()));
    }
  }

  private long estimate(Survey survey, long next) {
    String subject = plan.name() + ", backfill";
    long blocks = survey.last() - next + 1;
    if (blocks <= 0) {
      list.add(Finding.ok(subject, "None: no block after %d is due yet.".formatted(survey.last())));
      return 0;
    }
    Survey.Sample sample;
    try {
      sample = survey.sample(next, options.callsPerSecond());
    } catch (IOException | RuntimeException e) {
      // Ingest may be further on than it seems, and a follower drops what has been read.
      boolean unsure = index.unread() || (heldBack && index.start() != null);
      String why = Checklist.explain(e, NODE_REMEDY);
      list.add(unsure ? Finding.warn(subject, why) : Finding.fail(subject, why));
      return 0;
    }
    if (heldBack) {
      list.add(
          Finding.warn(
              subject,
              "No estimate: a follower shows only its next few rounds. Check a block server to get one."));
      return 0;
    }
    Estimate estimate =
        Estimate.of(
            sample,
            plan.stored().family().pace(),
            blocks,
            fitting.size(),
            options.callsPerSecond());
    String range =
        String.format(Locale.ROOT, "Blocks %d to %d (%,d). ", next, survey.last(), blocks);
    list.add(Finding.ok(subject, range + estimate.describe()));
    list.add(Finding.ok(plan.name() + ", method", estimate.method(sample)));
    return estimate.bytes();
  }
}
