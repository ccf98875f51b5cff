package io.chaintally.app.embedded;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.chaintally.schemas.Topic;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.Endpoint;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.server.authorizer.AclCreateResult;
import org.apache.kafka.server.authorizer.AclDeleteResult;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizableRequestContext;
import org.apache.kafka.server.authorizer.AuthorizationResult;
import org.apache.kafka.server.authorizer.Authorizer;
import org.apache.kafka.server.authorizer.AuthorizerServerInfo;

/**
 * The stages may do anything, and anyone else may only read. Kafka's own ACLs match by prefix, so
 * they cannot name the public topics of networks that are yet to come.
 */
public final class KafkaRights implements Authorizer {
  private static final String OURS = "chaintally.";
  private static final Pattern PUBLIC_TOPIC =
      Pattern.compile(
          Stream.of(
                  Topic.RAW_BLOCKS,
                  Topic.BLOCKS,
                  Topic.TRANSFERS,
                  Topic.BALANCE_CHANGES,
                  Topic.TOKEN_TOTALS,
                  Topic.TOKENS,
                  Topic.NFT_METADATA,
                  Topic.AVAILABILITY,
                  Topic.PRICES,
                  Topic.PROGRESS,
                  Topic.LOCKED_BALANCES,
                  Topic.STAKE_CHANGES,
                  Topic.STAKE_SNAPSHOTS)
              .map(Topic::suffix)
              .collect(joining("|", Pattern.quote(OURS) + "[^.]+\\.(", ")")));
  private static final Set<AclOperation> ON_PUBLIC_TOPICS =
      Set.of(AclOperation.READ, AclOperation.DESCRIBE, AclOperation.DESCRIBE_CONFIGS);
  private static final Set<AclOperation> ON_OWN_GROUPS =
      Set.of(AclOperation.READ, AclOperation.DESCRIBE, AclOperation.DELETE);

  @Override
  public List<AuthorizationResult> authorize(
      AuthorizableRequestContext request, List<Action> actions) {
    boolean stages = request.principal().getName().equals(Logins.STAGES);
    return actions.stream()
        .map(
            action ->
                stages || consumersMay(action)
                    ? AuthorizationResult.ALLOWED
                    : AuthorizationResult.DENIED)
        .toList();
  }

  private static boolean consumersMay(Action action) {
    String name = action.resourcePattern().name();
    return switch (action.resourcePattern().resourceType()) {
      case TOPIC ->
          ON_PUBLIC_TOPICS.contains(action.operation()) && PUBLIC_TOPIC.matcher(name).matches();
      case GROUP -> ON_OWN_GROUPS.contains(action.operation()) && !name.startsWith(OURS);
      default -> false;
    };
  }

  @Override
  public Map<Endpoint, ? extends CompletionStage<Void>> start(AuthorizerServerInfo server) {
    return Maps.toMap(
        server.endpoints(), endpoint -> CompletableFuture.<Void>completedFuture(null));
  }

  @Override
  public Iterable<AclBinding> acls(AclBindingFilter filter) {
    return List.of();
  }

  @Override
  public List<? extends CompletionStage<AclCreateResult>> createAcls(
      AuthorizableRequestContext request, List<AclBinding> bindings) {
    throw rightsAreFixed();
  }

  @Override
  public List<? extends CompletionStage<AclDeleteResult>> deleteAcls(
      AuthorizableRequestContext request, List<AclBindingFilter> filters) {
    throw rightsAreFixed();
  }

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}

  private static InvalidRequestException rightsAreFixed() {
    return new InvalidRequestException("The embedded broker's rights are fixed");
  }
}
