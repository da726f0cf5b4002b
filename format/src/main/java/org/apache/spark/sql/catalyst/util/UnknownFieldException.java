package org.apache.spark.sql.catalyst.util;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.shim.SparkCloudFilesException;

/** A file does not match the schema, and the evolution mode requires the read to fail. */
public final class UnknownFieldException extends SparkCloudFilesException {
  private static final long serialVersionUID = 1L;

  private final String unknownFieldBlob;
  private final String filePath;
  private final boolean isRetryable;

  /** The subclass is the part of the error class after {@code UNKNOWN_FIELD_EXCEPTION}. */
  public UnknownFieldException(
      String subclass, String unknownFieldBlob, String filePath, boolean isRetryable) {
    super(
        new CloudFilesException(
            ErrorCode.fromErrorClass("UNKNOWN_FIELD_EXCEPTION." + subclass),
            ("%s has fields that do not fit the schema: %s, which can be fixed by an automatic retry:"
                    + " %s. %s (UnknownFieldException) SQLSTATE: KD003")
                .formatted(filePath, unknownFieldBlob, isRetryable, describeRemedy(isRetryable))));
    this.unknownFieldBlob = unknownFieldBlob;
    this.filePath = filePath;
    this.isRetryable = isRetryable;
  }

  private static String describeRemedy(boolean isRetryable) {
    return isRetryable
        ? "Call load() again and restart the query; it continues with the evolved schema."
        : "Add them to the schema or its hints, remove the file, or change %s."
            .formatted(SchemaOptions.SCHEMA_EVOLUTION_MODE);
  }

  @Override
  public String getSqlState() {
    return "KD003";
  }

  /** A JSON object of a record's fields, or a bracketed list of a file's. */
  public String unknownFieldBlob() {
    return unknownFieldBlob;
  }

  public String filePath() {
    return filePath;
  }

  /** Whether a restart continues with an evolved schema, without user action. */
  public boolean isRetryable() {
    return isRetryable;
  }
}
