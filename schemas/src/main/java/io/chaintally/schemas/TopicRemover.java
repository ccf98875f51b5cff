package io.chaintally.schemas;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;

/** Deletes a network's topics, with those of its topology and the offsets that it has reached. */
public final class TopicRemover {
  /** Longer than the session of a topology that was killed. */
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private TopicRemover() {}

  public static void requireStoppedTopology(Topics topics)
      throws ExecutionException, InterruptedException {
    try (Admin admin = topics.admin()) {
      for (Stopwatch waited = Stopwatch.createStarted();
          hasMembers(admin, topics.topologyId());
          Thread.sleep(200)) {
        if (waited.elapsed().compareTo(PATIENCE) > 0) {
          throw new Failure(
              "A topology of the network %s is running".formatted(topics.network()),
              "Stop every stage of it but the API, and try again");
        }
      }
    }
  }

  public static void remove(Topics topics) throws ExecutionException, InterruptedException {
    requireStoppedTopology(topics);
    try (Admin admin = topics.admin()) {
      unlessAbsent(admin.deleteConsumerGroups(List.of(topics.topologyId())).all());
      admin.deleteTopics(existing(admin, topics)).all().get();
      while (!existing(admin, topics).isEmpty()) {
        Thread.sleep(100);
      }
    }
  }

  /** By exact name or the topology's prefix, so that a user's own topics are safe. */
  private static Set<String> existing(Admin admin, Topics topics)
      throws ExecutionException, InterruptedException {
    List<String> own = Lists.transform(Topic.ALL, topics::name);
    return Sets.filter(
        admin.listTopics().names().get(),
        name -> own.contains(name) || name.startsWith(topics.topologyId() + "-"));
  }

  private static boolean hasMembers(Admin admin, String group)
      throws ExecutionException, InterruptedException {
    Map<String, ConsumerGroupDescription> found =
        unlessAbsent(admin.describeConsumerGroups(List.of(group)).all());
    return found != null && found.values().stream().anyMatch(each -> !each.members().isEmpty());
  }

  @CanIgnoreReturnValue
  private static <T> @Nullable T unlessAbsent(KafkaFuture<T> answer)
      throws ExecutionException, InterruptedException {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof GroupIdNotFoundException) {
        return null;
      }
      throw e;
    }
  }
}
