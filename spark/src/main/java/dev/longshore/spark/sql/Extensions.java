package dev.longshore.spark.sql;

import static dev.longshore.format.shim.SparkCloudFilesException.callConvertingError;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import dev.longshore.spark.shim.JsonPathRule;
import dev.longshore.spark.shim.NodeRule;
import dev.longshore.spark.shim.ParserInternals;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.source.ObjectMetadataRule;
import dev.longshore.spark.sql.syntax.StreamingQueryText;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;
import scala.Tuple3;
import scala.collection.immutable.Seq;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Loaded by Spark through {@code ServiceLoader}, so no setting is needed. */
public final class Extensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit>
    implements SparkSessionExtensionsProvider {
  private static final Logger LOG = LoggerFactory.getLogger(Extensions.class);

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    if (!SparkVersion.CURRENT.isSupported()) {
      // This runs for every session, including those that never use Longshore.
      LOG.warn(
          "Longshore does not run on Spark {}, so its SQL functions are disabled",
          SparkVersion.CURRENT);
      return BoxedUnit.UNIT;
    }
    injectTableFunction(extensions, StateFunction.NAME, StateFunction::createPlan);
    injectTableFunction(
        extensions, ReadFilesFunction.BATCH_FUNCTION_NAME, ReadFilesFunction::planBatch);
    injectTableFunction(
        extensions, ReadFilesFunction.STREAM_FUNCTION_NAME, ReadFilesFunction::planStream);
    injectTableFunction(
        extensions, ReadFilesFunction.LIST_FUNCTION_NAME, ReadFilesFunction::planListing);
    injectTableFunction(
        extensions, StreamingQueryText.CLOUD_FILES_FUNCTION, ReadFilesFunction::planCloudFiles);
    injectTableFunction(
        extensions, StreamingQueryText.STREAM_TABLE_FUNCTION, Extensions::planTableStream);
    ParserInternals.injectParser(extensions, Statements::parseStatement);
    if (JsonPathRule.isSupported()) {
      JsonPathRule.injectRule(extensions);
      extensions.injectFunction(
          describeFunction(JsonPathRule.FUNCTION_NAME, JsonPath::resolveCall));
    }
    extensions.injectResolutionRule(
        ScalaCollections.toScalaFunction(spark -> new SecretRedactionRule()));
    extensions.injectResolutionRule(ScalaCollections.toScalaFunction(ObjectMetadataRule::new));
    NodeRule.injectBeforeResolution(extensions, spark -> new StreamKeywordRule());
    NodeRule.injectBeforeResolution(extensions, CheckpointMappingRule::new);
    for (String command : List.of("SaveIntoDataSourceCommand", "AppendData")) {
      extensions.injectResolutionRule(
          ScalaCollections.toScalaFunction(spark -> new DeltaWriteRule(spark, command)));
    }
    return BoxedUnit.UNIT;
  }

  /** The rewrite target of {@code STREAM table}, which Spark parses only from 4.1. */
  private static LogicalPlan planTableStream(TableFunctionArguments arguments) {
    return SparkInternals.getAnalyzedPlan(
        arguments.spark().readStream().table(arguments.getSinglePath().orElseThrow()));
  }

  private static void injectTableFunction(
      SparkSessionExtensions extensions,
      String name,
      ScalaCollections.SerializableFunction<TableFunctionArguments, LogicalPlan> plan) {
    extensions.injectTableFunction(
        describeFunction(
            name,
            arguments -> plan.apply(TableFunctionArguments.of(SparkSession.active(), arguments))));
  }

  private static <R>
      Tuple3<FunctionIdentifier, ExpressionInfo, Function1<Seq<Expression>, R>> describeFunction(
          String name, ScalaCollections.SerializableFunction<List<Expression>, R> resolver) {
    ScalaCollections.SerializableFunction<scala.collection.Iterable<Expression>, R> builder =
        arguments -> callConvertingError(() -> resolver.apply(ScalaCollections.toList(arguments)));
    @SuppressWarnings("unchecked") // Each Scala version passes a different Seq type.
    var function =
        (Function1<Seq<Expression>, R>) (Object) ScalaCollections.toScalaFunction(builder);
    ExpressionInfo info = new ExpressionInfo(Extensions.class.getName(), name);
    return new Tuple3<>(new FunctionIdentifier(name), info, function);
  }
}
