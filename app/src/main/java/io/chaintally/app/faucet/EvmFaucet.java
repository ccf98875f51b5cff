package io.chaintally.app.faucet;

import com.clickhouse.client.api.Client;
import com.google.common.util.concurrent.AbstractScheduledService;
import io.chaintally.api.Problem;
import io.chaintally.api.faucet.Faucet;
import io.chaintally.chains.evm.EvmFormat;
import io.chaintally.ingest.NodeException;
import io.chaintally.ingest.rpc.RpcError;
import java.math.BigInteger;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pays one request at a time. A payment is in the ledger before it is sent, so one whose outcome is
 * unknown keeps its nonce and its cooldown, and the same bytes are sent again until it is in a
 * block.
 */
public final class EvmFaucet extends AbstractScheduledService implements Faucet {
  private static final Logger LOG = LoggerFactory.getLogger(EvmFaucet.class);
  private static final Duration DAY = Duration.ofDays(1);
  private static final Duration RESEND_INTERVAL = Duration.ofSeconds(15);

  /** An older payment is not sent again: its chain may have been started afresh. */
  private static final Duration RESEND_WINDOW = Duration.ofHours(1);

  /** As many as geth and reth promise to hold for one sender. */
  private static final int MAX_UNMINED = 16;

  private final String network;
  private final FaucetSettings settings;
  private final Purse purse;
  private final Ledger ledger;
  private final Clock clock;
  private final ReentrantLock turn = new ReentrantLock(true);
  private boolean mayHaveUnmined = true;

  /** Starting it has payments sent again also while nobody asks. */
  public EvmFaucet(String network, FaucetSettings settings, Client writer, Clock clock) {
    this.network = network;
    this.settings = settings;
    this.clock = clock;
    purse = new Purse(settings.key(), settings.rpc());
    ledger = new Ledger(writer, network);
  }

  @Override
  public FaucetTerms terms() {
    String balance;
    try {
      balance = purse.balance().toString();
    } catch (NodeException e) {
      balance = null;
    }
    BigInteger paid = ledger.total(clock.instant().minus(DAY)).amount();
    return new FaucetTerms(
        settings.key().address(),
        settings.amount().toString(),
        settings.cooldown().toSeconds(),
        settings.dailyCap().toString(),
        settings.dailyCap().subtract(paid).max(BigInteger.ZERO).toString(),
        balance);
  }

  @Override
  public FaucetPayment pay(String address, String client) {
    if (address.equals(EvmFormat.ZERO_ADDRESS) || address.equals(settings.key().address())) {
      throw Problem.badParameter("address", "give an address of your own");
    }
    try {
      turn.lockInterruptibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Problem.unavailable("The faucet is busy. Try again shortly.");
    }
    try {
      return payInTurn(address, settings.key().disguise(client));
    } catch (NodeException e) {
      LOG.warn("{}'s faucet could not pay: {}", network, e.getMessage());
      throw Problem.unavailable(
          "The faucet's node does not answer, and nothing was sent. Try again shortly.");
    } finally {
      turn.unlock();
    }
  }

  @Override
  protected void runOneIteration() {
    turn.lock();
    try {
      if (mayHaveUnmined) {
        mayHaveUnmined = !settle().unmined().isEmpty();
      }
    } catch (RuntimeException e) {
      LOG.warn("{}'s faucet could not look after its payments: {}", network, e.getMessage());
    } finally {
      turn.unlock();
    }
  }

  @Override
  protected Scheduler scheduler() {
    return Scheduler.newFixedDelaySchedule(RESEND_INTERVAL, RESEND_INTERVAL);
  }

  private FaucetPayment payInTurn(String address, String client) {
    Instant now = clock.instant();
    requireCooledDown(address, client, now);
    requireRoomToday(now);
    Standing standing = settle();
    if (standing.unmined().size() >= MAX_UNMINED) {
      throw Problem.unavailable(
          "The faucet's last payments are not in a block yet. Try again shortly.");
    }
    BigInteger promised =
        standing.unmined().stream().map(Payment::amount).reduce(BigInteger.ZERO, BigInteger::add);
    String signed = purse.sign(address, settings.amount(), standing.nonce(), promised);
    Payment payment =
        new Payment(
            now,
            settings.key().address(),
            standing.nonce(),
            address,
            client,
            settings.amount(),
            signed);
    mayHaveUnmined = true;
    ledger.add(payment);
    boolean accepted = true;
    try {
      if (!send(payment)) {
        throw Problem.unavailable(
            "The node refused the payment, and nothing was sent. The server's log has the cause.");
      }
    } catch (NodeException e) {
      LOG.warn("{}'s faucet will send {} again: {}", network, payment.hash(), e.getMessage());
      accepted = false;
    }
    return new FaucetPayment(payment.hash(), address, payment.amount().toString(), accepted);
  }

  /**
   * @param nonce the lowest that is free
   */
  private record Standing(List<Payment> unmined, long nonce) {}

  /**
   * Sends again what the node does not have. What it refuses gives its nonce to the next payment.
   */
  private Standing settle() {
    long mined = purse.minedNonce();
    long pending = Math.max(mined, purse.pendingNonce());
    long nonce = pending;
    List<Payment> unmined = new ArrayList<>();
    for (Payment payment :
        ledger.from(clock.instant().minus(RESEND_WINDOW), settings.key().address(), mined)) {
      if (payment.nonce() < pending || send(payment)) {
        unmined.add(payment);
        nonce += payment.nonce() == nonce ? 1 : 0;
      }
    }
    return new Standing(unmined, nonce);
  }

  private boolean send(Payment payment) {
    RpcError refusal = purse.send(payment);
    if (refusal != null) {
      LOG.warn("The node refused {}'s faucet the payment {}: {}", network, payment.hash(), refusal);
      ledger.refuse(payment);
    }
    return refusal == null;
  }

  private void requireCooledDown(String address, String client, Instant now) {
    Payment last = ledger.newest(now.minus(settings.cooldown()), address, client);
    if (last != null) {
      String who =
          last.address().equals(address)
              ? "This address was paid in " + last.hash()
              : "This client has had a payment";
      throw later(who, last.time().plus(settings.cooldown()), now);
    }
  }

  private void requireRoomToday(Instant now) {
    Ledger.Total total = ledger.total(now.minus(DAY));
    if (total.amount().add(settings.amount()).compareTo(settings.dailyCap()) > 0) {
      throw later("The faucet has reached its daily cap", total.first().plus(DAY), now);
    }
  }

  private static Problem later(String why, Instant then, Instant now) {
    return Problem.throttled(
        "%s. Ask again after %s."
            .formatted(why, then.plusSeconds(1).truncatedTo(ChronoUnit.SECONDS)),
        Duration.between(now, then));
  }
}
