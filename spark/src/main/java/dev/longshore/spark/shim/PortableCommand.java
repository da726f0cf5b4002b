package dev.longshore.spark.shim;

import static dev.longshore.format.shim.SparkCloudFilesException.callConvertingError;

import dev.longshore.core.Futures;
import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import java.io.IOException;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.Statistics$;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.catalyst.types.DataTypeUtils$;
import org.apache.spark.sql.execution.command.RunnableCommand;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Enumeration;
import scala.collection.immutable.Seq;

/** A plan node that runs a statement. It declares each method with both Scala versions' types. */
public final class PortableCommand extends LogicalPlan implements RunnableCommand, Command212 {
  private static final DynamicMethod TO_ATTRIBUTES =
      DynamicMethod.ofMethod(DataTypeUtils$.class.getName(), "toAttributes", StructType.class);

  private final Action action;

  /** A statement's work. Spark copies plan nodes, so the node's state is kept here. */
  public abstract static class Action {
    private @Nullable Seq<Attribute> output;

    /** Returns the text for plans, which has no option values. */
    protected abstract String getDescription();

    /** Called once, when the statement is analyzed. */
    protected abstract StructType resolveResultSchema() throws IOException;

    protected abstract List<Row> runStatement() throws IOException;

    private synchronized Seq<Attribute> getOutput() {
      if (output == null) {
        scala.collection.Iterable<Attribute> attributes =
            TO_ATTRIBUTES.invokeStatic(callAction(this::resolveResultSchema));
        output = ScalaCollections.toScalaList(ScalaCollections.toList(attributes));
      }
      return output;
    }

    @Override
    public final String toString() {
      return getDescription();
    }
  }

  public PortableCommand(Action action) {
    this.action = action;
  }

  private static <T> T callAction(Futures.IoSupplier<T> call) {
    return callConvertingError(() -> Futures.callUnchecked(call));
  }

  @Override
  public Seq<Row> run(SparkSession spark) {
    return ScalaCollections.toScalaList(callAction(action::runStatement));
  }

  @Override
  public Seq<Attribute> output() {
    return action.getOutput();
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Statistics stats() {
    return Statistics$.MODULE$.DUMMY();
  }

  @Override
  public Seq<LogicalPlan> children() {
    return ScalaCollections.toScalaList(List.of());
  }

  @Override
  public Seq<Enumeration.Value> nodePatterns() {
    return ScalaCollections.toScalaList(List.of(TreePattern.COMMAND()));
  }

  /** Only the trait's initializer calls this, and a Java class does not run that. */
  @Override
  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      Seq<Enumeration.Value> patterns) {}

  public void org$apache$spark$sql$catalyst$plans$logical$Command$_setter_$nodePatterns_$eq(
      scala.collection.Seq<Enumeration.Value> patterns) {}

  @Override
  public LogicalPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<LogicalPlan> children) {
    return this;
  }

  public TreeNode<LogicalPlan> withNewChildrenInternal(
      scala.collection.IndexedSeq<LogicalPlan> children) {
    return this;
  }

  @Override
  public String nodeName() {
    return "LongshoreCommand";
  }

  @Override
  public int productArity() {
    return 1;
  }

  @Override
  public Object productElement(int index) {
    return action;
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof PortableCommand;
  }
}
