package io.chaintally.api.pages;

import static io.chaintally.api.pages.Layout.heading;
import static io.chaintally.api.pages.Parts.columns;

import io.chaintally.api.Content;
import io.chaintally.api.explorer.Charts.GasPoint;
import io.chaintally.api.explorer.Charts.TransactionsPoint;
import j2html.tags.DomContent;

/** A network's activity over time. */
final class ChartsPage {
  private ChartsPage() {}

  static View page(Visit visit) {
    Series<TransactionsPoint> series = transactions(visit);
    return View.page(
        "Charts",
        heading("Charts", "The newest period is still going on.", series.intervals(visit)),
        columns(
            series.sums("Transactions", Unit.COUNT, TransactionsPoint::transactions),
            series.sums(visit.worded("Blocks"), Unit.COUNT, TransactionsPoint::blocks)),
        visit.shows(Content.GAS) ? visit.attempt(() -> gas(visit)) : null,
        visit.shows(Content.STAKE) ? StakePages.chart(visit) : null);
  }

  static Series<TransactionsPoint> transactions(Visit visit) {
    return Series.of(
        visit.ask("/charts/transactions"), TransactionsPoint.class, TransactionsPoint::time);
  }

  private static DomContent gas(Visit visit) {
    Series<GasPoint> series = Series.of(visit.ask("/charts/gas"), GasPoint.class, GasPoint::time);
    return columns(
        series.sums("Gas used", Unit.COUNT, GasPoint::gasUsed),
        series.levels("Mean base fee", Unit.GAS_PRICE, GasPoint::baseFee));
  }
}
