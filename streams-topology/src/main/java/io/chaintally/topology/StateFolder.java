package io.chaintally.topology;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * One topology process's local stores for a network, and its name in the group. Processes that are
 * given one root each lock a numbered folder of their own, and a restart takes a free one.
 */
final class StateFolder implements AutoCloseable {
  /** Closing a second channel on a file would drop this process's lock on it. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path folder;
  private final FileChannel lock;

  static StateFolder open(Path root) throws IOException {
    for (int number = 1; ; number++) {
      Path folder = Files.createDirectories(root.resolve(Integer.toString(number))).toRealPath();
      if (HELD.add(folder)) {
        FileChannel lock =
            FileChannel.open(
                folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (lock.tryLock() != null) {
          return new StateFolder(folder, lock);
        }
        lock.close();
        HELD.remove(folder);
      }
    }
  }

  private StateFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  /** With it, a restart takes its own place in the group without waiting for the old session. */
  String memberName() throws IOException {
    Path file = folder.resolve("member");
    if (!Files.exists(file) || Files.size(file) == 0) {
      Files.writeString(file, UUID.randomUUID().toString());
    }
    return Files.readString(file);
  }

  /** Stores that were filled from earlier topics of the same names are deleted. */
  Path storesFor(String topicId) throws IOException {
    Path stores = folder.resolve("stores-" + topicId);
    try (Stream<Path> all = Files.list(folder)) {
      for (Path other :
          all.filter(Files::isDirectory).filter(each -> !each.equals(stores)).toList()) {
        MoreFiles.deleteRecursively(other, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    return stores;
  }

  @Override
  public void close() throws IOException {
    lock.close();
    HELD.remove(folder);
  }
}
