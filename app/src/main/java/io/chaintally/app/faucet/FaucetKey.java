package io.chaintally.app.faucet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import io.chaintally.schemas.Failure;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.web3j.crypto.Credentials;
import org.web3j.crypto.ECKeyPair;
import org.web3j.crypto.RawTransaction;
import org.web3j.crypto.Sign;
import org.web3j.crypto.TransactionEncoder;
import org.web3j.utils.Numeric;

/** The faucet's private key. Nothing but signatures and hashes leaves this class. */
public final class FaucetKey {
  private static final Pattern FORM = Pattern.compile("(?:0x)?(\\p{XDigit}{64})");

  private final Credentials credentials;

  /** A mistake is not quoted. */
  public FaucetKey(String text) {
    Matcher form = FORM.matcher(text.strip());
    BigInteger key = form.matches() ? new BigInteger(form.group(1), 16) : BigInteger.ZERO;
    if (key.signum() == 0 || key.compareTo(Sign.CURVE_PARAMS.getN()) >= 0) {
      throw new Failure(
          "The faucet's key is no private key", "Give its 64 hex digits, and nothing else");
    }
    credentials = Credentials.create(ECKeyPair.create(key));
  }

  public String address() {
    return credentials.getAddress();
  }

  /** The whole transaction, as hex. It is valid on this chain only. */
  String sign(RawTransaction transaction, long chainId) {
    return Numeric.toHexString(TransactionEncoder.signMessage(transaction, chainId, credentials));
  }

  /** Analysts can read the ledger, and a plain hash of an IP address is soon undone. */
  String disguise(String client) {
    return Hashing.hmacSha256(credentials.getEcKeyPair().getPrivateKey().toByteArray())
        .hashString(client, UTF_8)
        .toString();
  }
}
