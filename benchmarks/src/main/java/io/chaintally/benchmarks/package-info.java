/** Runs Chaintally and its peers against one simulated node, and compares them. */
@NullMarked
package io.chaintally.benchmarks;

import org.jspecify.annotations.NullMarked;
