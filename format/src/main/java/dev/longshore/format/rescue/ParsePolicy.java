package dev.longshore.format.rescue;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.FormatOptions.ParseMode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SessionSettings;
import java.io.IOException;
import java.io.Serializable;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Selects the action for a bad record: one that is malformed or, without rescue, has a value that
 * does not match its column's type.
 *
 * @param corruptColumn the corrupt-record column, if the data schema has it
 * @param mayRound whether a column may drop a value's extra decimal places or time of day, as in
 *     Spark; true only with an explicit {@code mode} and no rescue column
 */
public record ParsePolicy(BadRecordAction action, @Nullable String corruptColumn, boolean mayRound)
    implements Serializable {
  /** The action for a bad record. */
  public enum BadRecordAction {
    /** The row is kept, and its text is stored in the corrupt-record column if there is one. */
    KEEP,
    /** The row is kept, and its text is rescued under {@link RescueColumn#CORRUPT_RECORD}. */
    RESCUE,
    /** The row is excluded and passed to the listener, for {@code badRecordsPath}. */
    DIVERT,
    DROP,
    /** The read fails, because the mode is {@code FAILFAST}. */
    FAIL,
    /** The read fails, because a value would be lost. */
    STOP
  }

  /** Text that is expensive to produce and often not needed. */
  @FunctionalInterface
  public interface TextSupplier {
    String getText() throws IOException;
  }

  public static ParsePolicy of(SessionSettings settings, ReadSpec spec) {
    Options options = spec.options();
    String corruptName =
        options
            .find(FormatOptions.CORRUPT_RECORD_COLUMN)
            .orElseGet(
                () -> settings.get("spark.sql.columnNameOfCorruptRecord", "_corrupt_record"));
    String corruptColumn = hasTextColumn(spec.dataSchema(), corruptName) ? corruptName : null;
    boolean mayRound = options.isSet(FormatOptions.MODE) && spec.rescueColumn() == null;
    return new ParsePolicy(selectAction(spec, corruptColumn != null), corruptColumn, mayRound);
  }

  /**
   * Applies the action to a bad record: throws, diverts it, drops it or keeps it.
   *
   * @param reason the problem, as a clause without a final period
   * @param position the file, and the line if it is known
   * @return whether the row is kept; the caller then stores its text as {@link #action} specifies
   */
  public boolean handleBadRecord(
      String reason, TextSupplier recordText, TextSupplier position, DecodeListener listener)
      throws IOException {
    return switch (action) {
      case KEEP, RESCUE -> true;
      case DROP -> false;
      case DIVERT -> {
        listener.onBadRecord(recordText.getText(), reason);
        yield false;
      }
      case FAIL, STOP -> throw createBadRecordError(position.getText(), reason);
    };
  }

  private CloudFilesException createBadRecordError(String position, String reason) {
    String problem = "Cannot read a record of %s: %s. ".formatted(position, reason);
    if (action == BadRecordAction.FAIL) {
      return new CloudFilesException(
          ErrorCode.MALFORMED_RECORD_IN_PARSING,
          problem
              + "The mode is FAILFAST. Correct the file, or remove the option %s to continue."
                  .formatted(FormatOptions.MODE));
    }
    return new CloudFilesException(
        ErrorCode.CF_BAD_RECORD,
        problem
            + "To keep such values, set %s or %s. To discard them as Spark does, set %s to PERMISSIVE."
                .formatted(
                    SchemaOptions.RESCUED_DATA_COLUMN,
                    FormatOptions.BAD_RECORDS_PATH,
                    FormatOptions.MODE));
  }

  private static BadRecordAction selectAction(ReadSpec spec, boolean hasCorruptColumn) {
    ParseMode mode = spec.options().find(FormatOptions.MODE).orElse(null);
    if (mode == ParseMode.FAILFAST) {
      return BadRecordAction.FAIL;
    } else if (spec.options().isSet(FormatOptions.BAD_RECORDS_PATH)) {
      return BadRecordAction.DIVERT;
    } else if (mode == ParseMode.DROPMALFORMED) {
      return BadRecordAction.DROP;
    } else if (hasCorruptColumn) {
      return BadRecordAction.KEEP;
    } else if (spec.rescueColumn() != null) {
      return BadRecordAction.RESCUE;
    }
    return mode == ParseMode.PERMISSIVE ? BadRecordAction.KEEP : BadRecordAction.STOP;
  }

  private static boolean hasTextColumn(StructType schema, String name) {
    for (StructField field : schema.fields()) {
      if (field.name().equals(name)) {
        if (!(field.dataType() instanceof StringType)) {
          throw new CloudFilesException(
              ErrorCode.INVALID_CORRUPT_RECORD_TYPE,
              "The corrupt-record column %s is %s. Make it a STRING, or set %s to another name."
                  .formatted(name, field.dataType().sql(), FormatOptions.CORRUPT_RECORD_COLUMN));
        }
        return true;
      }
    }
    return false;
  }
}
