package dev.longshore.core.options;

import dev.longshore.core.ErrorCode;

/** How the schema is inferred, stored and evolved. */
public final class SchemaOptions {
  /** The action when a file has a field that the schema lacks. */
  public enum EvolutionMode {
    ADD_NEW_COLUMNS("addNewColumns"),
    ADD_NEW_COLUMNS_WITH_TYPE_WIDENING("addNewColumnsWithTypeWidening"),
    RESCUE("rescue"),
    FAIL_ON_NEW_COLUMNS("failOnNewColumns"),
    NONE("none");

    private final String optionValue;

    EvolutionMode(String optionValue) {
      this.optionValue = optionValue;
    }

    @Override
    public String toString() {
      return optionValue;
    }
  }

  public static final Option<String> SCHEMA_LOCATION =
      Option.ofPath("cloudFiles.schemaLocation")
          .withDescription(
              "The directory that contains `_schemas`. Required when a stream infers its schema; it may be"
                  + " the checkpoint directory.");

  public static final Option<Boolean> INFER_COLUMN_TYPES =
      Option.ofBoolean("cloudFiles.inferColumnTypes")
          .withDefault("false")
          .withDescription(
              "Whether JSON, CSV, XML and partition columns get types other than string.");

  public static final Option<String> SCHEMA_HINTS =
      Option.ofString("cloudFiles.schemaHints")
          .withDescription(
              "Types that override or add to inference, such as `id INT, buyer.born DATE`.");

  public static final Option<EvolutionMode> SCHEMA_EVOLUTION_MODE =
      Option.ofEnum("cloudFiles.schemaEvolutionMode", EvolutionMode.class)
          .withErrorCode(ErrorCode.CF_INVALID_SCHEMA_EVOLUTION_MODE)
          .withDescription(
              "The action for a new field: see [schemas](schemas.md). The default is `addNewColumns`,"
                  + " or `none` with a declared schema.");

  public static final Option<String> PARTITION_COLUMNS =
      Option.ofString("cloudFiles.partitionColumns")
          .withDescription(
              "The `key=value` directories to read as columns, separated by commas; empty for none."
                  + " Inferred by default.");

  public static final Option<String> RESCUED_DATA_COLUMN =
      Option.ofString("rescuedDataColumn")
          .withAlias("cloudFiles.rescuedDataColumn")
          .withDescription(
              "Names the rescue column and turns it on. An inferred schema has `_rescued_data`.");

  public static final Option<Boolean> READER_CASE_SENSITIVE =
      Option.ofBoolean("readerCaseSensitive")
          .withAlias("parserCaseSensitive")
          .withDefault("true")
          .withDescription(
              "With rescue on, whether a field whose name differs only in case is rescued instead"
                  + " of read into the column. If it is unset, CSV headers match in any case.");

  public static final Option<String> SINGLE_VARIANT_COLUMN =
      Option.ofString("singleVariantColumn")
          .withDescription(
              "Reads each record into one `VARIANT` column of this name. Needs Spark 4.");

  private SchemaOptions() {}
}
