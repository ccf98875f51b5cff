/** The forms in which standings leave: CSV, a Merkle tree, and messages for a contract. */
@NullMarked
package io.chaintally.points.export;

import org.jspecify.annotations.NullMarked;
