package dev.longshore.format.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.DecodeListener;
import dev.longshore.format.DecodeListener.ChangeType;
import dev.longshore.format.DecodeListener.Scope;
import dev.longshore.format.RecordSource;
import dev.longshore.format.rescue.ParsePolicy;
import dev.longshore.format.rescue.RescueColumn;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.schema.PartitionValueMatcher;
import java.io.IOException;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Collects the current record's mismatches and errors, and applies the options at its end. */
public final class RowBuilder {
  private static final int MAX_BATCH_BYTES = 4 << 20;
  private static final int MAX_EXCERPT_LENGTH = 200;

  /** Reads one record into the builder. */
  @FunctionalInterface
  public interface RecordReader {
    /** Returns false at the end of the file. */
    boolean readRecord() throws IOException;
  }

  private final ReadPlan plan;
  private final RecordSource records;
  private final DecodeListener listener;
  private final RowBatch batch;
  private final boolean isProvisional;
  private final PartitionValueMatcher pathValues;
  private final RescuedFields rescued = new RescuedFields();

  private @Nullable String badRecordReason;
  private boolean isBadRecordRescued;
  private boolean hasNewField;
  private boolean hasWiderType;

  public RowBuilder(ReadPlan plan, RecordSource records, DecodeListener listener) {
    this.plan = plan;
    this.records = records;
    this.listener = listener;
    this.batch = new RowBatch(plan);
    this.isProvisional = plan.isProvisional();
    this.pathValues = new PartitionValueMatcher(plan.caseSensitivity());
  }

  public RowBatch getBatch() {
    return batch;
  }

  /** The next rows from {@code reader}, or null at the end of the file. */
  public @Nullable ColumnarBatch nextBatch(RecordReader reader) throws IOException {
    boolean hasMore = true;
    do {
      batch.startBatch();
      clearRecordState();
      long limit = records.getOffset() + MAX_BATCH_BYTES;
      while (!batch.isFull() && records.getOffset() < limit && (hasMore = reader.readRecord())) {
        endRecord();
      }
    } while (hasMore && batch.getRowIndex() == 0);
    return batch.getRowIndex() == 0 ? null : batch.finishBatch();
  }

  /** Adds a JSON value that has no column. Without rescue it is dropped. */
  public void addUnknownField(String name, String json) {
    rescued.addJson(name, json);
  }

  /** Adds a value of a partition column. It is rescued only if it differs from the path's value. */
  public void addPartitionValue(String name, String text, String json) {
    if (!pathValues.matchesPathValue(records.getFile().location(), name, text)) {
      addUnknownField(name, json);
    }
  }

  /** Adds a value, or a nested field of one, that does not match the type of {@code column}. */
  public void addTypeMismatch(StructField column, String name, String json) {
    addUnknownField(name, json);
    if (!plan.isRescueEnabled()) {
      markBadRecord(
          "the field %s has the value %s, which does not fit its column of type %s"
              .formatted(name, truncateText(json), truncateText(column.dataType().sql())));
    }
  }

  /** Marks the record as bad. {@code reason} is a clause without a final period. */
  public void markBadRecord(String reason) {
    badRecordReason = badRecordReason == null ? reason : badRecordReason;
    isBadRecordRescued = false;
  }

  /** Marks the record as bad, although all of its values are stored or rescued. */
  public void markFullyRescuedBadRecord(String reason) {
    isBadRecordRescued = badRecordReason == null;
    badRecordReason = badRecordReason == null ? reason : badRecordReason;
  }

  public void markNewField() {
    hasNewField = true;
  }

  public void markWiderType() {
    hasWiderType = true;
  }

  /** Discards the values and errors of the current record. */
  public void rollBackRecord() {
    batch.clearRow();
    clearRecordState();
  }

  /** The file and line of the current record, for an error message. */
  public String formatPosition() throws IOException {
    return records.formatPosition();
  }

  private void endRecord() throws IOException {
    if (badRecordReason != null || hasNewField || !rescued.isEmpty()) {
      endNonconformingRecord();
    } else {
      batch.commitRow();
    }
  }

  private void endNonconformingRecord() throws IOException {
    if (hasNewField || hasWiderType || (isProvisional && !rescued.isEmpty())) {
      ChangeType both =
          hasNewField ? ChangeType.NEW_FIELDS_AND_WIDENED_TYPES : ChangeType.WIDENED_TYPES;
      throw listener.createSchemaChangeError(
          hasWiderType ? both : ChangeType.NEW_FIELDS, Scope.RECORD, rescued.toJson());
    } else if (badRecordReason != null && !handleBadRecord(badRecordReason)) {
      rollBackRecord();
      return;
    }
    if (plan.isRescueEnabled() && !rescued.isEmpty()) {
      String json = plan.rescue().drainToJson(rescued, records.getFile().location());
      batch.getRescuedDataVector().setBytes(batch.getRowIndex(), json.getBytes(UTF_8));
      listener.onRescuedRow();
    }
    clearRecordState();
    batch.commitRow();
  }

  private boolean handleBadRecord(String reason) throws IOException {
    ParsePolicy policy = plan.policy();
    if (!policy.handleBadRecord(reason, records::getRecordText, this::formatPosition, listener)) {
      return false;
    } else if (policy.action() == ParsePolicy.BadRecordAction.KEEP) {
      batch
          .getCorruptRecordVector()
          .setBytes(batch.getRowIndex(), records.getRecordText().getBytes(UTF_8));
    } else if (!isBadRecordRescued) {
      rescued.addText(RescueColumn.CORRUPT_RECORD, records.getRecordText());
    }
    return true;
  }

  private void clearRecordState() {
    rescued.clear();
    badRecordReason = null;
    hasNewField = false;
    hasWiderType = false;
  }

  private static String truncateText(String text) {
    return text.length() > MAX_EXCERPT_LENGTH
        ? text.substring(0, MAX_EXCERPT_LENGTH) + "..."
        : text;
  }
}
