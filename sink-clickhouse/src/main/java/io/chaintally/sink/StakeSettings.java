package io.chaintally.sink;

/**
 * What is derived from a network's stake changes.
 *
 * @param bin the rounds in the smallest aggregate; a divisor of 1000
 * @param ag10Days how long that aggregate's rows are kept, 0 for good; likewise the others
 */
public record StakeSettings(
    boolean snapshots, boolean aggregates, int bin, int ag10Days, int ag1kDays, int ag100kDays) {
  public static final StakeSettings DEFAULT = new StakeSettings(true, true, 10, 7, 70, 0);
}
