/** Files that people keep by hand or in a spreadsheet: reading them, and writing for them. */
@NullMarked
package io.chaintally.files;

import org.jspecify.annotations.NullMarked;
