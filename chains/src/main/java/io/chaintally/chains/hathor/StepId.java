package io.chaintally.chains.hathor;

/**
 * What a step has in place of a block's hash. It is all that is needed to resume after the step.
 *
 * @param event the id of the NEW_VERTEX_ACCEPTED that ends it
 * @param vertex the hash of that vertex
 */
public record StepId(long event, String vertex) {
  public static StepId parse(String text) {
    int dash = text.indexOf('-');
    return new StepId(Long.parseLong(text.substring(0, dash)), text.substring(dash + 1));
  }

  @Override
  public String toString() {
    return event + "-" + vertex;
  }
}
