package dev.longshore.spark.scan;

import dev.longshore.core.store.Location;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.schema.PartitionColumns;
import dev.longshore.format.shim.ScalaCollections;
import dev.longshore.spark.shim.SparkInternals;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ScalaUDF;
import org.apache.spark.sql.catalyst.trees.TreePattern;

/** Removes the files that cannot match a filter on partition columns or {@code _metadata}. */
final class FilePruner {
  private FilePruner() {}

  static List<FileSplit> pruneFiles(
      List<FileSplit> files, List<Expression> filters, PartitionColumns partitions, Location root) {
    List<FileSplit> matchingFiles = files;
    for (Expression filter : filters) {
      List<Attribute> inputs = ScalaCollections.toList(filter.references());
      List<String> names = inputs.stream().map(Attribute::name).toList();
      if (filter.deterministic()
          && !readsObjectMetadata(filter)
          && !filter.containsPattern(TreePattern.PLAN_EXPRESSION())
          && names.stream().allMatch(name -> isKnownBeforeSplitting(name, partitions))) {
        BasePredicate predicate = SparkInternals.createPredicate(filter, inputs);
        ConstantColumns columns = new ConstantColumns(names, partitions, root);
        matchingFiles =
            matchingFiles.stream()
                .filter(file -> predicate.eval(columns.getValues(file, null)))
                .toList();
      }
    }
    return matchingFiles;
  }

  private static boolean isKnownBeforeSplitting(String column, PartitionColumns partitions) {
    return MetadataField.ofColumn(column)
        .map(MetadataField::isKnownBeforeSplitting)
        .orElseGet(() -> partitions.getNames().contains(column));
  }

  /** The driver would send the requests for all files one after another. */
  private static boolean readsObjectMetadata(Expression filter) {
    return filter.exists(
        ScalaCollections.<Expression, Object>toScalaFunction(node ->
            node instanceof ScalaUDF call && call.name().equals(ObjectMetadataReader.COLUMN)));
  }
}
