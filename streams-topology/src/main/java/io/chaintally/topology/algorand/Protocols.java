package io.chaintally.topology.algorand;

import java.util.regex.Pattern;

/**
 * Consensus versions. Only the old ones are listed, so that one that is not known counts as new.
 */
final class Protocols {
  /** The start of the specification's commit for each of v13 to v37. */
  private static final Pattern BEFORE_V38 =
      Pattern.compile(
          "v([0-9]|1[0-2])|alpha[1-5]|.*/(0c8a9dc4|2526b6ae|a26ed78e|22726c9d|5615adc3|6c6bd668"
              + "|0e196e82|4a9db6a2|8096e2df|57016b94|e5f56542|3a83c4c7|bea19289|ac2255d5|d050b3ca"
              + "|65b4ab32|abc54f79|bc36005d|85e6db1f|d5ac876d|830a4e67|2dd54359|433d8e9a|44fa607d"
              + "|1ac4dd1f)[0-9a-f]*");

  private Protocols() {}

  /** Whether the stake of an expired key leaves the total. */
  static boolean dropsExpiredStake(String protocol) {
    return !BEFORE_V38.matcher(protocol).matches();
  }
}
