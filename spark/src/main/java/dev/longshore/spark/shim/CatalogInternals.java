package dev.longshore.spark.shim;

import dev.longshore.format.shim.DynamicMethod;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.format.shim.SparkVersion;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.AliasIdentifier;
import org.apache.spark.sql.catalyst.analysis.ResolvedTable;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.ShowTableProperties;
import org.apache.spark.sql.catalyst.plans.logical.SubqueryAlias;

/** Resolves names in a session's catalogs. */
public final class CatalogInternals {
  private static final DynamicMethod PARSE_PLAN =
      DynamicMethod.ofMethod(ParserInterface.class.getName(), "parsePlan", String.class);
  private static final DynamicMethod PARSE_QUERY =
      DynamicMethod.ofMethod(ParserInterface.class.getName(), "parseQuery", String.class);
  private static final DynamicMethod GET_QUALIFIER =
      DynamicMethod.ofMethod(AliasIdentifier.class.getName(), "qualifier");
  private static final DynamicMethod CLONE_SESSION =
      DynamicMethod.ofMethod(
          SparkVersion.CURRENT.isAtLeast(4, 0)
              ? "org.apache.spark.sql.classic.SparkSession"
              : SparkSession.class.getName(),
          "cloneSession");

  private CatalogInternals() {}

  /** Parses with the session's extensions, and throws Spark's checked exception undeclared. */
  public static LogicalPlan parsePlan(SparkSession spark, String sql) {
    return PARSE_PLAN.invoke(spark.sessionState().sqlParser(), sql);
  }

  /** Like {@link #parsePlan}, but rejects a command. */
  public static LogicalPlan parseQuery(SparkSession spark, String sql) {
    return PARSE_QUERY.invoke(spark.sessionState().sqlParser(), sql);
  }

  /** Returns empty if there is no such table, or if it is a view. */
  public static Optional<ResolvedTable> findTable(SparkSession spark, String quotedName) {
    // The constructor of an unresolved table differs between releases, so the parser calls it.
    ShowTableProperties statement =
        (ShowTableProperties) parsePlan(spark, "SHOW TBLPROPERTIES " + quotedName);
    LogicalPlan resolved = spark.sessionState().analyzer().execute(statement.table());
    return resolved instanceof ResolvedTable table ? Optional.of(table) : Optional.empty();
  }

  /** Returns the parts of the qualified name that Spark gave to an analyzed table reference. */
  public static List<String> getNameParts(SubqueryAlias reference) {
    scala.collection.Iterable<String> qualifier = GET_QUALIFIER.invoke(reference.identifier());
    List<String> parts = ScalaCollections.toList(qualifier);
    parts.add(reference.alias());
    return parts;
  }

  /** Returns a session with the same settings, temporary views and functions. */
  public static SparkSession cloneSession(SparkSession spark) {
    return CLONE_SESSION.invoke(spark);
  }
}
