package dev.longshore.spark.shim;

import static dev.longshore.format.shim.SparkCloudFilesException.callConvertingError;

import dev.longshore.format.shim.DynamicMethod;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.runtime.AbstractFunction2;

/** Extends the session's parser, whose interface gains methods in most Spark releases. */
public final class ParserInternals {
  private ParserInternals() {}

  /** Parses the statements of an extension. */
  public interface StatementParser {
    /** Returns empty for a statement that {@code delegate} has to parse. */
    Optional<LogicalPlan> parseStatement(SparkSession spark, ParserInterface delegate, String sql);
  }

  public static void injectParser(SparkSessionExtensions extensions, StatementParser parser) {
    extensions.injectParser(
        new AbstractFunction2<SparkSession, ParserInterface, ParserInterface>() {
          @Override
          public ParserInterface apply(SparkSession spark, ParserInterface delegate) {
            return createProxy(delegate, sql -> parser.parseStatement(spark, delegate, sql));
          }
        });
  }

  private static ParserInterface createProxy(
      ParserInterface delegate, Function<String, Optional<LogicalPlan>> parser) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          Optional<LogicalPlan> plan =
              method.getName().startsWith("parsePlan")
                  ? callConvertingError(() -> parser.apply((String) arguments[0]))
                  : Optional.empty();
          return plan.isPresent()
              ? plan.get()
              : DynamicMethod.forwardCall(method, delegate, arguments);
        };
    return (ParserInterface)
        Proxy.newProxyInstance(
            ParserInterface.class.getClassLoader(),
            new Class<?>[] {ParserInterface.class},
            handler);
  }

  /**
   * Delta's parser replaces {@code CLUSTER BY} with {@code PARTITIONED BY} in any statement before
   * it delegates, and restores it only in Spark's own plans. Only the caller reveals that.
   */
  public static boolean isCalledForDeltaClusterBy() {
    return hasCaller("org.apache.spark.sql.delta.skipping.clustering.temp.ClusterByParserUtils");
  }

  /** Spark Declarative Pipelines uses the session's parser, and accepts only Spark's own plans. */
  public static boolean isCalledByPipeline() {
    return hasCaller("org.apache.spark.sql.pipelines.");
  }

  private static boolean hasCaller(String classNamePrefix) {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getClassName().startsWith(classNamePrefix)));
  }
}
