package dev.longshore.core;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Every error class. Programs match on these names, so they never change, and those that Auto
 * Loader or Spark has keep its spelling. {@code docs/errors.md} is generated from this enum.
 */
public enum ErrorCode {
  CF_ADD_NEW_NOT_SUPPORTED("The evolution mode adds columns, but the schema is declared."),
  CF_AMBIGUOUS_AUTH_OPTIONS_ERROR("Only one of the AWS access key and secret key options is set."),
  CF_ARCHIVE_LIMIT_EXCEEDED(
      "An archive or workbook exceeds a limit on entries, nesting or expansion."),
  CF_BAD_RECORD("A record does not match the schema, and no rescue column or parse mode is set."),
  CF_BAD_RECORDS_PATH_NOT_WRITABLE("The directory in `badRecordsPath` cannot be written."),
  CF_BUCKET_MISMATCH(
      "The load path is in another bucket or file system than the checkpoint tracks."),
  CF_CANNOT_EVOLVE_SCHEMA_LOG_EMPTY("The schema log was emptied while the stream ran."),
  CF_CANNOT_SPLIT_FILE("No record boundary can be determined at a split offset."),
  CF_CANNOT_STORE_COLUMN("A column has a type or codec that the Parquet writer cannot store."),
  CF_CANNOT_STORE_VALUE("A value cannot be converted to the type of its table column."),
  CF_CHECKPOINT_DAMAGED("A checkpoint file is missing or corrupt."),
  CF_CHECKPOINT_MISMATCH("Spark's offset log and the ledger are inconsistent."),
  CF_CHECKPOINT_NOT_WRITABLE_BY_TASK("A task cannot write its report to the checkpoint."),
  CF_CLEAN_SOURCE_ALLOW_OVERWRITES_BOTH_ON("`cleanSource` and `allowOverwrites` are both enabled."),
  CF_CLEAN_SOURCE_TEMPORARY_CHECKPOINT(
      "`cleanSource` is enabled in a query with a temporary checkpoint."),
  CF_CLEAN_SOURCE_UNAUTHORIZED_WRITE_PERMISSION("The move destination cannot be written."),
  CF_COPY_INTO_STATE_DAMAGED(
      "A table's `_copy_into` directory does not match its transaction log."),
  CF_CSV_HEADER_MISMATCH("A CSV header differs from the schema's column names."),
  CF_CSV_SCHEMA_MISMATCH("A CSV file differs from the schema in a way that an option forbids."),
  CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE("The source has no file to infer a schema from."),
  CF_EVENT_GRID_AUTH_ERROR("A permission on Event Grid subscriptions is missing."),
  CF_EVENT_GRID_CREATION_FAILED("The Event Grid subscription cannot be created."),
  CF_EVENT_GRID_NOT_FOUND_ERROR(
      "Event Grid cannot find the subscription, resource group or storage account."),
  CF_EVENT_NOTIFICATION_NOT_SUPPORTED(
      "The store has no notifications, or their SDK is not on the class path."),
  CF_EXCEL_DATA_NOT_FOUND(
      "A workbook lacks the sheet of `dataAddress`, or has its data elsewhere."),
  CF_EXCEL_HEADER_AMBIGUOUS("The first row of a sheet looks like a title, not like a header."),
  CF_EXCEL_SHEET_AMBIGUOUS(
      "Several sheets of a workbook may have the data, and `dataAddress` is not set."),
  CF_FAILED_TO_CREATED_PUBSUB_SUBSCRIPTION("The Pub/Sub subscription cannot be created."),
  CF_FAILED_TO_CREATED_PUBSUB_TOPIC("The Pub/Sub topic cannot be created."),
  CF_FAILED_TO_DESERIALIZE_PERSISTED_SCHEMA("A schema log file holds no valid schema."),
  CF_FAILED_TO_EVOLVE_SCHEMA("The evolved schema cannot be computed or stored."),
  CF_FAILED_TO_FIND_PROVIDER(
      "`cloudFiles.format` is unknown, or its classes are not on the class path."),
  CF_FAILED_TO_INFER_SCHEMA_OTHER(
      "CF_FAILED_TO_INFER_SCHEMA.OTHER", "No schema can be inferred from the sampled files."),
  CF_FAILED_TO_READ_FILE("Reading a file failed with an I/O error."),
  CF_FAILED_TO_WRITE_TO_SCHEMA_LOG("The schema location cannot be written."),
  CF_FILE_CHANGED_AFTER_READ(
      "The content of an ingested file was replaced, and `allowOverwrites` is unset."),
  CF_FILE_CHANGED_WHILE_READ("A file was modified while a task read it."),
  CF_FILE_CORRUPT("A file is not valid in the configured format."),
  CF_FILE_FORMAT_REQUIRED("`cloudFiles.format` is not set."),
  CF_FILE_GREW_AFTER_READ("An ingested file has grown, and `allowOverwrites` is unset."),
  CF_FILE_MISSING("A planned file no longer exists."),
  CF_FILE_UNREADABLE("The store denies access to a file's content."),
  CF_FILE_UNSUPPORTED(
      "A file uses a codec, encoding or type that cannot be decoded. It is not corrupt, so it is never skipped."),
  CF_FOREIGN_CHECKPOINT("The checkpoint was written by another source."),
  CF_GCP_AUTHENTICATION("Authentication with Google Cloud failed."),
  CF_INCOMPLETE_LOG_FILE_IN_SCHEMA_LOG("A schema log file is truncated."),
  CF_INVALID_ARN("A value is not a valid Amazon Resource Name."),
  CF_INVALID_AZURE_PATH("An Azure path has no container or account."),
  CF_INVALID_CLEAN_SOURCE_MODE("`cloudFiles.cleanSource` has an unknown value."),
  CF_INVALID_CREDENTIALS("The configured credentials are malformed or incomplete."),
  CF_INVALID_GCP_RESOURCE_TAG_KEY("A resource tag's key is not a valid Google Cloud label key."),
  CF_INVALID_GCP_RESOURCE_TAG_VALUE(
      "A resource tag's value is not a valid Google Cloud label value."),
  CF_INVALID_GLOB("A glob cannot be parsed or exceeds a limit."),
  CF_INVALID_LOAD_SETTING(
      "A flag of `ingest` conflicts with another flag, an option or the table."),
  CF_INVALID_MOVE_DESTINATION(
      "The move destination is unset, inside the source, or in another bucket."),
  CF_INVALID_OPTION_VALUE("An option has an invalid value."),
  CF_INVALID_PATH("A path is malformed."),
  CF_INVALID_PATH_MAP("A `spark.longshore.pathMap` setting is malformed."),
  CF_INVALID_SCHEMA("The schema is not valid for the format."),
  CF_INVALID_SCHEMA_EVOLUTION_MODE("`cloudFiles.schemaEvolutionMode` has an unknown value."),
  CF_INVALID_SCHEMA_HINTS_OPTION("`cloudFiles.schemaHints` cannot be parsed."),
  CF_INVALID_SCHEMA_HINT_COLUMN("A schema hint names a field that its parent column cannot have."),
  CF_JSON_PATH_FAILED(
      "A `:` path matches fields that differ only in case, or the JSON is nested too deeply."),
  CF_LOG_FILE_MALFORMED("A schema log file has no format version."),
  CF_MAX_MUST_BE_POSITIVE("A batch limit is zero or negative."),
  CF_METADATA_FILE_CONCURRENTLY_USED("Another driver is using the checkpoint."),
  CF_NOTIFICATION_LIMIT("The bucket has reached the service's limit on notifications."),
  CF_NOTIFICATION_MISSING("The store no longer publishes events to the configured queue."),
  CF_NOTIFICATION_OVERLAP("The source overlaps an existing S3 notification rule."),
  CF_NOTIFICATION_REFUSED(
      "S3 rejects changes because an existing rule has an unreachable destination."),
  CF_NOT_NULL_VIOLATION("A row has a null in a table column that does not allow nulls."),
  CF_OPTION_REQUIRED("A required option is not set."),
  CF_PARTITON_INFERENCE_ERROR("Partition columns or values cannot be derived from a path."),
  CF_PATH_DOES_NOT_EXIST_FOR_READ_FILES("The path of a batch read does not exist."),
  CF_PERMISSION_DENIED("A cloud service denied a request; the message names the permission."),
  CF_PROVENANCE_COLUMN_CONFLICT("The source has a column with the name of a provenance column."),
  CF_QUEUE_NOT_FOUND("The configured queue does not exist."),
  CF_READ_FILES_INCORRECT_SQL_PARAMS("The arguments of `read_files` are invalid."),
  CF_RECORD_TOO_LARGE("A record exceeds a size limit."),
  CF_REGION_NOT_FOUND_ERROR("The AWS region cannot be determined."),
  CF_REPLACE_NOT_POSSIBLE("A file's earlier rows cannot be removed from the table."),
  CF_RESOURCE_NAME_TAKEN("A notification resource of that name serves another path."),
  CF_RESOURCE_SUFFIX_EMPTY("The suffix for notification resource names is empty."),
  CF_RESOURCE_SUFFIX_INVALID_CHAR_AWS(
      "A notification resource name has a character that AWS does not allow."),
  CF_RESOURCE_SUFFIX_LIMIT("A notification resource name is too long."),
  CF_RETENTION_GREATER_THAN_MAX_FILE_AGE("The clean-up retention is longer than `maxFileAge`."),
  CF_SECRET_IN_PATH("A path contains credentials."),
  CF_SFTP_AUTHENTICATION_FAILED("The SFTP server rejected the user's password or private key."),
  CF_SFTP_HOST_KEY_REJECTED(
      "The SFTP server's host key does not match the configured fingerprint or known hosts file, or neither is set."),
  CF_SINK_AHEAD_OF_CHECKPOINT(
      "The sink has committed a batch that the checkpoint does not contain, and would discard new batches as duplicates."),
  CF_SINK_CAUGHT_ERROR(
      "The sink caught a task failure and committed the batch. Its files are pending again."),
  CF_SINK_CAUGHT_NEW_FIELDS(
      "The sink caught an `UnknownFieldException` and committed the batch. Its files are pending again."),
  CF_SINK_DROPPED_BATCH(
      "The sink committed a batch without reading it. Its files are pending again."),
  CF_SINK_LOG_UNUSABLE("The `_spark_metadata` log in the source cannot be read."),
  CF_SOURCE_DIRECTORY_PATH_REQUIRED("No load path is given."),
  CF_SOURCE_NOT_FOUND("The load path does not exist."),
  CF_SQL_CLAUSE_NOT_SUPPORTED(
      "A statement has a clause that needs the Databricks platform, such as a credential or a schedule."),
  CF_SQL_CONSTRAINT_VIOLATED(
      "A row violates a `FAIL UPDATE` expectation, or a constraint that `VALIDATE` checks."),
  CF_SQL_INVALID_TARGET(
      "A statement's table does not exist, or is not of the kind that the statement needs."),
  CF_SQL_SCHEMA_MISMATCH("The columns of a `COPY INTO` source do not match the table."),
  CF_SQL_SYNTAX_ERROR("A `COPY INTO` or streaming table statement is malformed."),
  CF_SQL_VALUE_NOT_CONVERTIBLE(
      "A value cannot be converted to the type of its table column without loss."),
  CF_STATE_INCORRECT_SQL_PARAMS("The arguments of `cloud_files_state` are invalid."),
  CF_STATE_INVALID_CHECKPOINT_PATH("The path given to `cloud_files_state` holds no stream."),
  CF_STORE_REQUEST_FAILED(
      "A request to a store failed while a read was being prepared; the message has the location and the cause."),
  CF_STREAMING_TABLE_INVALID_QUERY("A streaming table's query reads no stream, or is not stored."),
  CF_STREAMING_TABLE_NEEDS_FULL_REFRESH(
      "A streaming table has changed in a way that an incremental refresh cannot apply."),
  CF_TABLE_CATALOG_ERROR(
      "The Iceberg catalog is misconfigured or unreachable, or rejected a request."),
  CF_TABLE_CHECKPOINT_MISMATCH("A table has no checkpoint, or a checkpoint has no table."),
  CF_TABLE_CONFLICT(
      "Another writer changed the table's schema, or a data file that the commit replaces."),
  CF_TABLE_FEATURE_NOT_SUPPORTED(
      "The table uses a feature that `longshore ingest` or `verify` cannot honour."),
  CF_TABLE_HIDES_COLUMN(
      "A stream writes a column, or a wider type, that its catalog table does not have and cannot gain by itself."),
  CF_TABLE_LIBRARY_MISSING("The library of the table's format is not on the class path."),
  CF_TABLE_NOT_REWRITABLE("Rows cannot be removed from the table."),
  CF_TABLE_SCHEMA_MISMATCH("The columns or partition columns do not fit the table."),
  CF_TEARDOWN_INCOMPLETE("Some notification resources could not be deleted."),
  CF_TOO_MANY_BAD_RECORDS("A file's share of rescued rows is above `--max-bad-records`."),
  CF_UNABLE_TO_DETECT_FILE_FORMAT("The file names do not determine one format."),
  CF_UNEXPECTED_LISTING_ORDER("The store returned keys in an unexpected order."),
  CF_UNKNOWN_OPTION_KEYS_ERROR("An option key is unknown."),
  CF_UNMAPPED_PATH(
      "A Databricks path has no entry in the path map, or is used where the map does not apply."),
  CF_UNSUPPORTED_FILE_SYSTEM("No file system for the path's scheme is on the class path."),
  CF_UNSUPPORTED_LOG_VERSION("A checkpoint or schema log was written by a later release."),
  CF_UNSUPPORTED_SCHEMA_EVOLUTION_MODE("The format has a fixed schema, which cannot evolve."),
  CF_UNSUPPORTED_SPARK_VERSION(
      "The Spark version, or a feature on that version, is not supported."),
  CF_USE_DELTA_FORMAT("The load path is a Delta table."),
  CF_USE_TABLE_FORMAT("The load path is an Iceberg or Hudi table."),
  CF_WRITE_NOT_SUPPORTED("`cloudFiles` was used as a sink."),
  CLOUDFILES_SCHEMA_LOCATION_REQUIRED(
      "The stream has neither a declared schema nor `cloudFiles.schemaLocation`."),
  INVALID_CORRUPT_RECORD_TYPE("The corrupt-record column is not a nullable string."),
  MALFORMED_RECORD_IN_PARSING("A record is malformed, and `mode` is `FAILFAST`."),
  UNKNOWN_FIELD_EXCEPTION_NEW_FIELDS_AND_WIDENED_TYPES_IN_FILE(
      "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_AND_WIDENED_TYPES_IN_FILE",
      "A file's header or schema has new fields and wider types."),
  UNKNOWN_FIELD_EXCEPTION_NEW_FIELDS_AND_WIDENED_TYPES_IN_RECORD_WITH_FILE_PATH(
      "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_AND_WIDENED_TYPES_IN_RECORD_WITH_FILE_PATH",
      "A record has new fields and values of wider types."),
  UNKNOWN_FIELD_EXCEPTION_NEW_FIELDS_IN_FILE(
      "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_FILE", "A file's header or schema has new fields."),
  UNKNOWN_FIELD_EXCEPTION_NEW_FIELDS_IN_RECORD_WITH_FILE_PATH(
      "UNKNOWN_FIELD_EXCEPTION.NEW_FIELDS_IN_RECORD_WITH_FILE_PATH", "A record has new fields."),
  UNKNOWN_FIELD_EXCEPTION_NEW_TYPE_FOR_FIELDS_IN_FILE(
      "UNKNOWN_FIELD_EXCEPTION.NEW_TYPE_FOR_FIELDS_IN_FILE", "A file's schema has wider types."),
  UNKNOWN_FIELD_EXCEPTION_NEW_TYPE_FOR_FIELDS_IN_RECORD_WITH_FILE_PATH(
      "UNKNOWN_FIELD_EXCEPTION.NEW_TYPE_FOR_FIELDS_IN_RECORD_WITH_FILE_PATH",
      "A record has values of wider types."),
  UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE("The schema has a type that the format cannot read."),
  XML_ROW_TAG_MISSING("The XML option `rowTag` is not set.");

  private final @Nullable String qualifiedName;
  private final String description;

  ErrorCode(String description) {
    this(null, description);
  }

  ErrorCode(@Nullable String qualifiedName, String description) {
    this.qualifiedName = qualifiedName;
    this.description = description;
  }

  public static ErrorCode fromErrorClass(String errorClass) {
    return Arrays.stream(values())
        .filter(code -> code.getErrorClass().equals(errorClass))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown error class " + errorClass));
  }

  /** The name in messages, where a dot separates a class from its subclass. */
  public String getErrorClass() {
    return qualifiedName == null ? name() : qualifiedName;
  }

  public String getDescription() {
    return description;
  }
}
