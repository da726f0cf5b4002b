package dev.longshore.format.shim;

import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hive.ql.io.sarg.SearchArgument;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Spark's translation of filters into the predicates of the Parquet and ORC libraries. */
public final class FilterInternals {
  private static final DynamicMethod NEW_PARQUET_FILTERS =
      DynamicMethod.ofConstructor(
              ParquetFilters.class.getName(),
              MessageType.class,
              boolean.class,
              boolean.class,
              boolean.class,
              boolean.class,
              int.class,
              boolean.class,
              RebaseSpec.class,
              Option.class)
          .withMinArgumentCount(8);
  private static final DynamicMethod CREATE_ORC_FILTER =
      DynamicMethod.ofMethod(
              "org.apache.spark.sql.execution.datasources.orc.OrcFilters$",
              "createFilter",
              StructType.class,
              scala.collection.immutable.List.class,
              Option.class)
          .withMinArgumentCount(2);

  private FilterInternals() {}

  /** Ignores the case of names, and every field whose name is then ambiguous. */
  public static Optional<FilterPredicate> toParquetPredicate(
      List<Filter> filters, MessageType schema, RebaseSpec dates, SQLConf settings) {
    ParquetFilters translator =
        NEW_PARQUET_FILTERS.invokeStatic(
            schema,
            settings.parquetFilterPushDownDate(),
            settings.parquetFilterPushDownTimestamp(),
            settings.parquetFilterPushDownDecimal(),
            settings.parquetFilterPushDownStringPredicate(),
            settings.parquetFilterPushDownInFilterThreshold(),
            false,
            dates,
            Option.empty());
    return filters.stream()
        .flatMap(filter -> ScalaCollections.toOptional(translator.createFilter(filter)).stream())
        .reduce(FilterApi::and);
  }

  public static Optional<SearchArgument> toOrcPredicate(List<Filter> filters, StructType schema) {
    return ScalaCollections.toOptional(
        CREATE_ORC_FILTER.<Option<SearchArgument>>invokeStatic(
            schema, ScalaCollections.toScalaList(filters), Option.empty()));
  }
}
