package io.chaintally.app.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import okhttp3.Credentials;

/** Who may use Kafka and the registry when other hosts can reach them. */
record Logins(Login stages, Login consumer) {
  static final String STAGES = "stages";

  record Login(String user, String password) {
    private static Login generate(String user) {
      byte[] secret = new byte[16];
      new SecureRandom().nextBytes(secret);
      return new Login(user, HexFormat.of().formatHex(secret));
    }

    /** Whether an HTTP Authorization header has this login. It takes as long for any guess. */
    boolean authorizes(String header) {
      return MessageDigest.isEqual(
          header.getBytes(UTF_8), Credentials.basic(user, password).getBytes(UTF_8));
    }

    @Override
    public String toString() {
      return user;
    }
  }

  /** Those in the file, which is made if it is missing. */
  static Logins keptIn(Path file) {
    return PrivateFiles.read(file, new TypeReference<Logins>() {})
        .orElseGet(
            () -> {
              Logins made = new Logins(Login.generate(STAGES), Login.generate("consumer"));
              PrivateFiles.write(file, made);
              return made;
            });
  }
}
