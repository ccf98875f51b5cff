/** Verifies Solidity sources against deployed code, keeps them, and decodes with their ABIs. */
@NullMarked
package io.chaintally.contracts;

import org.jspecify.annotations.NullMarked;
