package io.chaintally.simnode.hathor;

/** A way in which an event goes wrong on its way to a client. */
enum StreamFault {
  DISCONNECT,
  CUT_OFF,
  SKIP,
  /** An earlier event comes again, as after an ACK. */
  REPEAT
}
