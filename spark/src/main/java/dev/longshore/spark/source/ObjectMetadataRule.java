package dev.longshore.spark.source;

import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.spark.scan.ObjectMetadataReader;
import dev.longshore.spark.scan.ScanContext;
import dev.longshore.spark.shim.ExpressionInternals;
import dev.longshore.spark.shim.RewriteFunction;
import dev.longshore.spark.shim.SparkInternals;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.analysis.UnresolvedExtractValue;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.types.DataTypes;

/**
 * Resolves {@code _object_metadata} to a function of {@code _metadata.file_path}, because Spark
 * gives a file source only one hidden column. A data column of that name takes precedence.
 */
public final class ObjectMetadataRule extends Rule<LogicalPlan> {
  private static final String COLUMN = ObjectMetadataReader.COLUMN;

  private final SparkSession spark;

  public ObjectMetadataRule(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(new RewriteFunction<>(this::rewriteNode));
  }

  private LogicalPlan rewriteNode(LogicalPlan node) {
    if (node.resolved() || !node.childrenResolved()) {
      return node;
    }
    return (LogicalPlan)
        node.transformExpressionsUp(
            new RewriteFunction<Expression>(expression ->
                expression instanceof UnresolvedAttribute reference
                    ? resolveReference(node, reference).orElse(expression)
                    : expression));
  }

  private Optional<Expression> resolveReference(LogicalPlan node, UnresolvedAttribute reference) {
    List<String> parts = ExpressionInternals.getNameParts(reference);
    int index = parts.stream().map(COLUMN::equalsIgnoreCase).toList().indexOf(true);
    if (index < 0
        || ExpressionInternals.resolveInChildren(spark, node, parts.subList(0, index + 1))
            .isPresent()) {
      return Optional.empty();
    }
    // Spark renames its column if the data has a _metadata.
    return Stream.of("_metadata", "__metadata")
        .flatMap(name -> createColumn(node, parts.subList(0, index), name).stream())
        .findFirst()
        .map(column ->
            parts.subList(index + 1, parts.size()).stream()
                .reduce(column, ObjectMetadataRule::getField, (left, right) -> right))
        .map(value -> ExpressionInternals.createAlias(value, parts.get(parts.size() - 1)));
  }

  private Optional<Expression> createColumn(
      LogicalPlan node, List<String> qualifier, String metadataName) {
    List<String> parts = Stream.concat(qualifier.stream(), Stream.of(metadataName)).toList();
    Attribute metadata =
        ExpressionInternals.resolveInChildren(spark, node, parts)
            .filter(Attribute.class::isInstance)
            .map(Attribute.class::cast)
            .orElse(null);
    if (metadata == null || !metadata.metadata().contains("__metadata_col")) {
      return Optional.empty();
    }
    return ExpressionInternals.findLeaf(node, metadata)
        .filter(leaf -> Stream.of(leaf.schema().fieldNames()).noneMatch(COLUMN::equalsIgnoreCase))
        .flatMap(ObjectMetadataRule::findScanContext)
        .map(context ->
            ExpressionInternals.createFunctionCall(
                COLUMN,
                ScalaCollections.toScalaFunction(new ObjectMetadataReader(context.fileIo())),
                ObjectMetadataReader.getType(),
                getField(metadata, "file_path")));
  }

  private static Optional<ScanContext> findScanContext(LogicalPlan leaf) {
    if (leaf instanceof LogicalRelation batch) {
      return ScanContext.findForRelation(batch.relation());
    }
    return leaf.getClass().getSimpleName().equals("StreamingRelation")
        ? ResolvedSourceCache.findBySchema(SparkInternals.getDataSource(leaf).sourceInfo().schema())
            .map(ResolvedSource::scanContext)
        : Optional.empty();
  }

  private static Expression getField(Expression struct, String name) {
    return new UnresolvedExtractValue(struct, Literal.create(name, DataTypes.StringType));
  }
}
