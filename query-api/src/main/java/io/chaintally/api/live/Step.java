package io.chaintally.api.live;

import java.util.List;

/**
 * What happened between two positions. It can be read again at any time, with the same events in
 * the same order, so nothing has to be kept for a listener that is slow or away.
 */
record Step(long epoch, long from, long to, List<Event> events) {
  Step only(Filter filter) {
    return new Step(epoch, from, to, events.stream().filter(filter::accepts).toList());
  }

  /** Where a listener stands after so many of the events. */
  EventId idAfter(long sent, long filter) {
    return sent >= events.size()
        ? EventId.at(epoch, to)
        : new EventId(epoch, from, new EventId.Part(to, sent, filter));
  }
}
