package io.chaintally.ingest.rpc;

import io.chaintally.ingest.NodeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the answers to a JSON-RPC request say about its calls and its provider. */
final class RpcVerdicts {
  private RpcVerdicts() {}

  /**
   * @param received by id, which is the call's place in the request
   */
  static <T> List<Verdict<Answer<T>>> of(
      Provider provider, List<Call> sent, Map<Integer, Answer<T>> received, ResultCheck<T> check) {
    int calls = sent.size();
    Answer<T> aboutAll = received.get(RpcTransport.NO_ID);
    List<Verdict<Answer<T>>> verdicts = new ArrayList<>();
    for (int id = 0; id < calls; id++) {
      Answer<T> own = received.get(id);
      Answer<T> said = own != null ? own : aboutAll;
      RpcError error = said == null ? null : said.error();
      if (sent.get(id).span() > 0 && error != null && error.isTooWide()) {
        verdicts.add(tooWide(error));
      } else if (own != null) {
        verdicts.add(judge(provider, id, own, calls > 1, check));
      } else if (aboutAll == null || aboutAll.error() == null) {
        verdicts.add(Verdict.of(Verdict.Kind.FAULTY, provider + " left a call unanswered"));
      } else if (calls > 1 && !aboutAll.error().isBusy() && !aboutAll.error().isQuota()) {
        verdicts.add(Verdict.of(Verdict.Kind.TOO_LARGE, ""));
      } else {
        verdicts.add(judge(provider, id, aboutAll, calls > 1, check));
      }
    }
    return verdicts;
  }

  static <T> Verdict<Answer<T>> tooWide(RpcError error) {
    return new Verdict<>(Verdict.Kind.TOO_WIDE, new Answer<>(null, error), error.toString());
  }

  private static <T> Verdict<Answer<T>> judge(
      Provider provider, int id, Answer<T> answer, boolean batched, ResultCheck<T> check) {
    RpcError error = answer.error();
    if (error != null) {
      return new Verdict<>(
          kindOf(error, batched), answer.withResult(null), provider + " answered: " + error);
    }
    T result = answer.result();
    if (result == null) {
      return new Verdict<>(Verdict.Kind.ABSENT, answer, provider + " answered null");
    }
    try {
      check.check(id, result);
      return Verdict.answered(answer);
    } catch (ErrorInResult e) {
      return judge(provider, id, new Answer<>(null, e.error()), batched, check);
    } catch (NodeException e) {
      return Verdict.of(Verdict.Kind.FAULTY, provider.hideSecrets(String.valueOf(e.getMessage())));
    }
  }

  private static Verdict.Kind kindOf(RpcError error, boolean batched) {
    if (error.isRevert()) {
      return Verdict.Kind.ANSWERED;
    } else if (error.isQuota()) {
      return Verdict.Kind.QUOTA;
    } else if (error.isPruned()) {
      return Verdict.Kind.PRUNED;
    } else if (batched && (error.isTooLarge() || error.isTimeout())) {
      return Verdict.Kind.TOO_LARGE;
    } else if (error.isTimeout()) {
      return Verdict.Kind.FAULTY;
    } else if (error.isBusy()) {
      return Verdict.Kind.LIMITED;
    } else if (error.isUnsupported()) {
      return Verdict.Kind.UNSUPPORTED;
    }
    return error.isInternal() ? Verdict.Kind.UNSURE : Verdict.Kind.ABSENT;
  }
}
