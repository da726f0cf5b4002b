package dev.longshore.spark.sql;

import static dev.longshore.spark.sql.syntax.SqlText.quoteName;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.spark.shim.CatalogInternals;
import dev.longshore.spark.shim.NodeRule;
import dev.longshore.spark.shim.SparkInternals;
import dev.longshore.spark.sql.syntax.CopyInto;
import dev.longshore.spark.sql.syntax.Expectation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Maps the columns of a {@code COPY INTO}'s files to those of its table. */
record CopyColumns(CopyInto statement, CopyTarget target, Options options) {
  private static final String SOURCE_NAME = "copy_into_source";
  private static final String GENERATION_KEY = "delta.generationExpression";
  private static final String IDENTITY_KEY = "delta.identity.start";
  private static final String DEFAULT_KEY = "CURRENT_DEFAULT";
  private static final String CONSTRAINT_PREFIX = "delta.constraints.";

  boolean mergesSchema() {
    String setting = "spark.databricks.delta.schema.autoMerge.enabled";
    return statement.mergesSchema()
        || Boolean.parseBoolean(target.spark().conf().get(setting, "false"));
  }

  /** Returns the rows to append. */
  Dataset<Row> mapColumns(LogicalPlan scan) {
    Dataset<Row> rows = applySelectList(scan);
    if (statement.isByPosition()) {
      rows = renameByPosition(rows);
    }
    StructType table = target.delta().schema();
    List<String> newFields =
        SchemaDifference.listDifferences(rows.schema(), table).stream()
            .filter(difference -> difference.tableType() == null)
            .map(difference -> difference.path().toString())
            .toList();
    if (!newFields.isEmpty() && !mergesSchema()) {
      throw createMismatchError(
          "it lacks %s. Add COPY_OPTIONS ('mergeSchema' = 'true'), or select the columns%s"
              .formatted(
                  String.join(", ", newFields),
                  isHeaderless() ? ", or set the format option header, or add BY POSITION" : ""));
    }
    return new RowConverter("concat(', in ', input_file_name())").convertRows(rows, table);
  }

  /** Substitutes the scan in the plan, because a temporary view would hide {@code _metadata}. */
  private Dataset<Row> applySelectList(LogicalPlan scan) {
    SparkSession spark = target.spark();
    String selectList = statement.source().selectList();
    if (selectList == null) {
      return SparkInternals.createDataFrame(spark, scan);
    }
    NodeRule substitution =
        new NodeRule(UnresolvedRelation.class.getSimpleName()) {
          @Override
          protected LogicalPlan rewriteNode(LogicalPlan node) {
            return ((UnresolvedRelation) node).tableName().equals(SOURCE_NAME) ? scan : node;
          }
        };
    String query = "SELECT %s FROM %s".formatted(selectList, SOURCE_NAME);
    return SparkInternals.createDataFrame(
        spark, substitution.apply(CatalogInternals.parseQuery(spark, query)));
  }

  private boolean isHeaderless() {
    return statement.source().format().equals("csv") && !options.get(FormatOptions.HEADER);
  }

  private Dataset<Row> renameByPosition(Dataset<Row> rows) {
    if (statement.source().selectList() == null && !isHeaderless()) {
      throw createMismatchError(
          "only CSV files without a header have a column order. Use a SELECT, or match by name");
    }
    List<String> names = new ArrayList<>(getPositionalNames());
    List<String> sourceNames = List.of(rows.columns());
    options
        .find(SchemaOptions.RESCUED_DATA_COLUMN)
        .filter(sourceNames::contains)
        .ifPresent(rescue -> {
          names.removeIf(rescue::equalsIgnoreCase);
          names.add(Math.min(sourceNames.indexOf(rescue), names.size()), rescue);
        });
    if (names.size() != sourceNames.size()) {
      throw createMismatchError(
          "the source has %d columns for the %d columns %s. List one table column for each"
              .formatted(sourceNames.size(), names.size(), names));
    }
    return rows.toDF(names.toArray(String[]::new));
  }

  private List<String> getPositionalNames() {
    StructType table = target.delta().schema();
    if (statement.columns().isEmpty()) {
      return Stream.of(table.fields())
          .filter(field -> !field.metadata().contains(GENERATION_KEY))
          .filter(field -> !field.metadata().contains(IDENTITY_KEY))
          .map(StructField::name)
          .toList();
    }
    List<String> names = new ArrayList<>();
    for (String column : statement.columns()) {
      String name =
          RowConverter.findField(table, column)
              .orElseThrow(() -> createMismatchError("it has no column " + column))
              .name();
      if (names.contains(name)) {
        throw createMismatchError("the column " + column + " is listed twice");
      }
      names.add(name);
    }
    return List.copyOf(names);
  }

  /** Adds what Delta does on a write: absent columns get their values, and constraints apply. */
  Dataset<Row> simulateWrite(Dataset<Row> rows) {
    StructType table = target.delta().schema();
    List<String> columns = new ArrayList<>();
    Dataset<Row> complete = rows;
    for (boolean isGenerated : List.of(false, true)) {
      for (StructField field : table.fields()) {
        if (field.metadata().contains(GENERATION_KEY) == isGenerated
            && RowConverter.findField(rows.schema(), field.name()).isEmpty()) {
          complete = complete.selectExpr("*", toAbsentColumnSql(field));
        }
      }
    }
    Stream.concat(Stream.of(table.fieldNames()), Stream.of(rows.columns()))
        .distinct()
        .forEach(name -> columns.add(quoteName(name)));
    List<Expectation> constraints = new ArrayList<>();
    addNotNullConstraints("", table, constraints);
    target
        .table()
        .properties()
        .forEach((key, condition) -> {
          if (key.startsWith(CONSTRAINT_PREFIX)) {
            String name = key.substring(CONSTRAINT_PREFIX.length());
            constraints.add(new Expectation(name, condition, Expectation.Action.FAIL_UPDATE));
          }
        });
    return Expectations.enforceActions(
        complete.selectExpr(columns.toArray(String[]::new)), constraints);
  }

  private static String toAbsentColumnSql(StructField field) {
    Metadata metadata = field.metadata();
    String value =
        Stream.of(GENERATION_KEY, DEFAULT_KEY)
            .filter(metadata::contains)
            .map(metadata::getString)
            .findFirst()
            .orElse(metadata.contains(IDENTITY_KEY) ? metadata.getLong(IDENTITY_KEY) + "" : "NULL");
    return "CAST(%s AS %s) AS %s"
        .formatted(value, RowConverter.toTypeSql(field.dataType()), quoteName(field.name()));
  }

  private static void addNotNullConstraints(
      String qualifierSql, StructType struct, List<Expectation> constraints) {
    for (StructField field : struct.fields()) {
      String value = qualifierSql + quoteName(field.name());
      if (!field.nullable()) {
        constraints.add(
            new Expectation("NOT NULL", value + " IS NOT NULL", Expectation.Action.FAIL_UPDATE));
      }
      if (field.dataType() instanceof StructType nested) {
        addNotNullConstraints(value + ".", nested, constraints);
      }
    }
  }

  private CloudFilesException createMismatchError(String problem) {
    return new CloudFilesException(
        ErrorCode.CF_SQL_SCHEMA_MISMATCH,
        "Cannot COPY INTO %s: %s.".formatted(statement.table(), problem));
  }
}
