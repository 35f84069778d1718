package dev.skep.spark.driver;

import dev.skep.engine.context.StatementContext;
import dev.skep.engine.plan.Arrangement;
import dev.skep.engine.plan.Expr;
import dev.skep.engine.plan.Exprs;
import dev.skep.engine.plan.Plan;
import dev.skep.engine.plan.Plans;
import dev.skep.engine.statement.Workspace;
import dev.skep.engine.table.ScanShare;
import dev.skep.protocol.function.Resource;
import dev.skep.protocol.wire.Request;
import dev.skep.spark.link.Shuffle;
import dev.skep.spark.link.Step;
import dev.skep.spark.plan.Fragment;
import dev.skep.spark.wire.Brief;
import dev.skep.spark.wire.Codec;
import dev.skep.spark.wire.Envelope;
import dev.skep.spark.wire.Work;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;

/** Packs one statement's fragments as steps for Spark, and sends the files that they need. */
final class Steps {
  private final String id = UUID.randomUUID().toString();
  private final Workspace workspace;
  private final Map<String, String> hadoop;
  private final Consumer<Resource> sender;
  private final FunctionNames names;
  private final IdentityHashMap<Fragment.Exchange, Shuffle> shuffles = new IdentityHashMap<>();

  Steps(Workspace workspace, Map<String, String> hadoop, Consumer<Resource> sender) {
    this.workspace = workspace;
    this.hadoop = hadoop;
    this.sender = sender;
    names = new FunctionNames(workspace.context(), workspace.functions());
  }

  List<Step> of(List<Fragment> fragments, Work.Output output, Arrangement arrangement) {
    return fragments.stream().map(fragment -> step(fragment, output, arrangement)).toList();
  }

  /** The users' functions in the steps so far. */
  Set<String> userCode() {
    return names.userCode();
  }

  private Step step(Fragment fragment, Work.Output output, Arrangement arrangement) {
    List<Work.Input> inputs = new ArrayList<>();
    List<Step.Feed> feeds = new ArrayList<>();
    List<List<ScanShare>> scans = new ArrayList<>();
    for (Fragment.Input input : fragment.inputs()) {
      switch (input) {
        case Fragment.Input.Table table -> {
          inputs.add(new Work.Input.Table(table.source(), table.scan()));
          scans.add(table.shares());
        }
        case Fragment.Input.Shuffled shuffled -> {
          inputs.add(new Work.Input.Shuffled(shuffled.source(), shuffled.rows()));
          feeds.add(new Step.Feed(shuffle(shuffled.exchange()), shuffled.whole()));
        }
      }
    }
    int lastColumn = workspace.binder().columns().create(TypeInfoFactory.voidTypeInfo).id();
    byte[] work =
        Codec.encode(
            new Work(fragment.plan(), inputs, output, arrangement, lastColumn), names::substitute);
    List<byte[]> shares =
        IntStream.range(0, fragment.tasks())
            .mapToObj(task -> Codec.encode(scans.stream().map(all -> all.get(task)).toList()))
            .toList();
    return new Step(
        Codec.encode(new Envelope(brief(), work)), shares, feeds, isRepeatable(fragment.plan()));
  }

  private Shuffle shuffle(Fragment.Exchange exchange) {
    Shuffle shuffle = shuffles.get(exchange);
    if (shuffle == null) {
      shuffle =
          new Shuffle(
              of(exchange.from(), exchange.output(), Arrangement.NONE), exchange.partitions());
      shuffles.put(exchange, shuffle);
    }
    return shuffle;
  }

  private Brief brief() {
    StatementContext context = workspace.context();
    Map<Request.Require, List<Resource>> required = workspace.code().required();
    context.session().resources().forEach(sender);
    names.resources().forEach(sender);
    required.values().forEach(fetched -> fetched.forEach(sender));
    return new Brief(
        id, context.session(), context.startTime(), hadoop, names.permanent(), required);
  }

  /**
   * A task has one thread and its input has one order, so only a function can make it differ, or a
   * script, which has no way to say whether it does.
   */
  private static boolean isRepeatable(Plan plan) {
    boolean varies =
        switch (plan instanceof Plan.Stage stage ? stage.operator() : plan) {
          case Plan.Transform _ -> true;
          case Plan.Generate generate ->
              generate.function().implementation().getAnnotation(UDFType.class)
                      instanceof UDFType declared
                  && !declared.deterministic();
          default -> false;
        };
    return !varies
        && Plans.below(plan).stream().allMatch(Steps::isRepeatable)
        && Plans.expressions(plan).stream().noneMatch(expr -> Exprs.anyPart(expr, Steps::varies));
  }

  private static boolean varies(Expr part) {
    return part instanceof Expr.Call call && !call.function().isDeterministic();
  }
}
