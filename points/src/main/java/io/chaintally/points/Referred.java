package io.chaintally.points;

/**
 * A referrer's claim on an account's points.
 *
 * @param level 1 if it referred that account, and 2 if it referred that account's referrer
 */
public record Referred(String referrer, int level, String account) {}
