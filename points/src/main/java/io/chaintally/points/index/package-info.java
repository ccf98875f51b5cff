/** What addresses held over time, as the networks' tables and the programme's files tell it. */
@NullMarked
package io.chaintally.points.index;

import org.jspecify.annotations.NullMarked;
