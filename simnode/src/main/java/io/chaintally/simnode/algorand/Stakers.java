package io.chaintally.simnode.algorand;

import io.chaintally.simnode.Dice;

/** What the stakers do: most renew their keys in time, some lapse or leave, and all come back. */
final class Stakers {
  private static final int RENEWAL_NOTICE = 400;
  private static final double RENEWAL_CHANCE = 0.6;
  private static final double EXPIRY_NOTICED_CHANCE = 0.05;
  private static final double RETURN_CHANCE = 0.005;

  private final AlgorandConfig config;
  private final Dice dice;
  private final int firstUser;

  Stakers(AlgorandConfig config, Dice dice, int firstUser) {
    this.config = config;
    this.dice = dice;
    this.firstUser = firstUser;
  }

  void act(Draft draft) {
    long round = draft.ledger.round();
    for (int staker = Population.FIRST_LEAVER; staker < firstUser; staker++) {
      Account account = draft.ledger.get(staker);
      if (!account.isOnline()) {
        if (dice.chance(RETURN_CHANCE)) {
          comeBack(draft, staker);
        }
      } else if (account.voteLast() - round == RENEWAL_NOTICE && dice.chance(RENEWAL_CHANCE)) {
        register(draft, staker);
      } else if (account.voteLast() < round && dice.chance(EXPIRY_NOTICED_CHANCE)) {
        draft.expire(staker);
      }
    }
    if (firstUser > Population.FIRST_LEAVER && dice.chance(config.departureChance())) {
      leave(draft, dice.between(Population.FIRST_LEAVER, firstUser - 1));
    }
  }

  private void leave(Draft draft, int staker) {
    if (!draft.ledger.get(staker).isOnline()) {
      return;
    }
    switch (dice.below(3)) {
      case 0 -> draft.unregister(staker);
      case 1 -> draft.suspend(staker);
      default -> draft.close(staker, firstUser);
    }
  }

  private void comeBack(Draft draft, int staker) {
    if (draft.ledger.get(staker).microAlgos() == 0) {
      draft.pay(firstUser, staker, draft.ledger.get(firstUser).microAlgos() / 4);
    }
    register(draft, staker);
  }

  private void register(Draft draft, int staker) {
    draft.register(
        staker, draft.ledger.round() + dice.between(config.keyRounds() / 2, config.keyRounds()));
  }
}
