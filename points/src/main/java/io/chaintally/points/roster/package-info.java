/** Who passed KYC and who referred whom: what a programme knows that no chain does. */
@NullMarked
package io.chaintally.points.roster;

import org.jspecify.annotations.NullMarked;
