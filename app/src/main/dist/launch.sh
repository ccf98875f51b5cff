# shellcheck shell=sh disable=SC2154
# Tunes Java for the command and runs it. The script that sources this sets lib, the jars' folder.
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "chaintally: Java was not found. Install Java 17 or newer, or point JAVA_HOME at it." >&2
  exit 1
fi

# Takes the heap and its young generation in MB. A large young generation lets a batch die there.
# Less inlining and more compiler threads bring the stages to full speed sooner.
long_running() {
  tuning="-Xms$1m -Xmx$1m -Xmn$2m -XX:+UseParallelGC -XX:-UseAdaptiveSizePolicy
    -XX:MetaspaceSize=192m -XX:MaxInlineLevel=9 -XX:InlineSmallCode=1000 -XX:CICompilerCount=6
    -XX:+ExitOnOutOfMemoryError"
  if grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
    tuning="$tuning -XX:+UseTransparentHugePages"
    export GLIBC_TUNABLES="${GLIBC_TUNABLES:-glibc.malloc.hugetlb=1}"
  fi
}

case ${1:-} in
  run | demo) long_running 1792 1024 ;;
  ingest | topology | sink) long_running 768 256 ;;
  api) long_running 512 192 ;;
  db) tuning="-XX:+UseSerialGC" ;;
  points) tuning="-XX:+UseSerialGC -Xms1g -Xmn384m" ;;
  *) tuning="-XX:+UseSerialGC -XX:TieredStopAtLevel=1" ;;
esac
# The Unsafe property quiets newer JDKs about libraries that use it.
# shellcheck disable=SC2086 # Both hold several options.
exec "$java" $tuning -Dsun.misc.unsafe.memory.access=allow -Dchaintally.program="$0" \
  ${CHAINTALLY_JAVA_OPTS:-} -jar "$lib/chaintally.jar" "$@"
