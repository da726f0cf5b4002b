package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.sources.BaseRelation;
import org.jspecify.annotations.Nullable;

/** Calls into Spark whose class or signature differs between supported versions. */
public final class SparkInternals {
  /** The package, with a trailing dot, of the streaming engine's classes. */
  static final String STREAMING_PACKAGE =
      SparkVersion.CURRENT.isAtLeast(4, 1)
          ? "org.apache.spark.sql.execution.streaming.runtime."
          : "org.apache.spark.sql.execution.streaming.";

  private static final Class<?> SCALA_LIST = scala.collection.immutable.List.class;

  private static final DynamicMethod OF_ROWS =
      DynamicMethod.ofMethod(
          SparkVersion.CURRENT.isAtLeast(4, 0)
              ? "org.apache.spark.sql.classic.Dataset$"
              : "org.apache.spark.sql.Dataset$",
          "ofRows",
          SparkSession.class,
          LogicalPlan.class);
  private static final DynamicMethod CREATE_PROJECTION =
      DynamicMethod.ofMethod(UnsafeProjection$.class.getName(), "create", SCALA_LIST);
  private static final DynamicMethod CREATE_PREDICATE =
      DynamicMethod.ofMethod(Predicate$.class.getName(), "create", Expression.class, SCALA_LIST);
  private static final DynamicMethod NEW_PROJECT =
      DynamicMethod.ofConstructor(Project.class.getName(), SCALA_LIST, LogicalPlan.class);
  private static final DynamicMethod GET_DATA_SOURCE =
      DynamicMethod.ofMethod(STREAMING_PACKAGE + "StreamingRelation", "dataSource");
  private static final DynamicMethod SET_OPTIONS =
      DynamicMethod.ofFieldSetter(
          DataSource.class.getName(), "options", scala.collection.immutable.Map.class);

  private SparkInternals() {}

  public static Dataset<Row> createDataFrame(SparkSession spark, LogicalPlan plan) {
    return OF_ROWS.invokeStatic(spark, plan);
  }

  public static LogicalPlan createLogicalPlan(BaseRelation relation) {
    return LogicalRelation$.MODULE$.apply(relation, false);
  }

  public static Dataset<Row> createStreamingDataFrame(SparkSession spark, BaseRelation relation) {
    return createDataFrame(spark, LogicalRelation$.MODULE$.apply(relation, true));
  }

  public static LogicalPlan getAnalyzedPlan(Dataset<Row> dataFrame) {
    return dataFrame.queryExecution().analyzed();
  }

  /** Creates a projection that evaluates {@code columns} into an {@code UnsafeRow}. */
  public static UnsafeProjection createProjection(List<? extends Expression> columns) {
    return CREATE_PROJECTION.invokeStatic(ScalaCollections.toScalaList(columns));
  }

  /** Creates a predicate over rows whose columns are exactly {@code inputs}. */
  public static BasePredicate createPredicate(Expression condition, List<Attribute> inputs) {
    BasePredicate predicate =
        CREATE_PREDICATE.invokeStatic(condition, ScalaCollections.toScalaList(inputs));
    predicate.initialize(0);
    return predicate;
  }

  /** Evaluates {@code expression} in a one-row query, so that the optimizer rewrites it first. */
  public static @Nullable Object evaluateInQuery(SparkSession spark, Expression expression) {
    Object columns =
        ScalaCollections.toScalaList(
            List.of(new UnresolvedAlias(expression, scala.Option.empty())));
    LogicalPlan query = NEW_PROJECT.invokeStatic(columns, new OneRowRelation());
    return createDataFrame(spark, query).first().get(0);
  }

  /** Returns the data source of a {@code StreamingRelation} node. */
  public static DataSource getDataSource(LogicalPlan streamingRelation) {
    return GET_DATA_SOURCE.invoke(streamingRelation);
  }

  /**
   * Overwrites the final field {@code options}, for which there is no supported alternative. Spark
   * prints a streaming relation with {@code DataSource.toString()}, which the option redaction
   * patterns do not cover. A rule can replace the node only in the analyzed plan, and Spark 3.5
   * also prints the parsed plan, which shares this instance.
   */
  public static void setOptions(
      DataSource source, scala.collection.immutable.Map<String, String> options) {
    SET_OPTIONS.invoke(source, options);
  }
}
