package dev.longshore.core.batch;

import dev.longshore.core.ledger.BinaryDecoder;
import dev.longshore.core.ledger.BinaryEncoder;
import dev.longshore.core.ledger.ReadStatistics;
import dev.longshore.core.store.FileInfo;

/** The stored form of a {@link TaskReport}. */
final class TaskReportCodec {
  private static final SplitReport.Outcome[] OUTCOMES = SplitReport.Outcome.values();

  private long sequenceNumber;

  private TaskReportCodec() {}

  static BinaryEncoder encodeReport(TaskReport report) {
    BinaryEncoder out = new BinaryEncoder().writeString(report.scanId());
    out.writeVarLong(report.taskIndex()).writeVarLong(report.taskCount());
    out.writeVarLong(report.stageId()).writeBoolean(report.isComplete());
    out.writeVarLong(report.splits().size());
    TaskReportCodec codec = new TaskReportCodec();
    report.splits().forEach(split -> codec.writeSplit(out, split));
    Failure failure = report.failure();
    out.writeBoolean(failure != null);
    if (failure != null) {
      out.writeString(failure.errorClass())
          .writeString(failure.message())
          .writeString(failure.file());
    }
    return out;
  }

  static TaskReport decodeReport(BinaryDecoder in) {
    return new TaskReport(
        in.readString(),
        (int) in.readVarLong(),
        (int) in.readVarLong(),
        in.readVarLong(),
        in.readBoolean(),
        in.readList(new TaskReportCodec()::readSplit),
        in.readBoolean() ? new Failure(in.readString(), in.readString(), in.readString()) : null);
  }

  private void writeSplit(BinaryEncoder out, SplitReport split) {
    FileInfo version = split.versionRead();
    out.writeVarLong(split.sequenceNumber() - sequenceNumber).writeEnum(split.outcome());
    sequenceNumber = split.sequenceNumber();
    out.writeBoolean(version != null);
    if (version != null) {
      out.writeString(version.key()).writeVarLong(version.size());
      out.writeVarLong(version.modificationTime()).writeString(version.versionTag());
    }
    split.statistics().writeTo(out);
  }

  private SplitReport readSplit(BinaryDecoder in) {
    sequenceNumber += in.readVarLong();
    return new SplitReport(
        sequenceNumber,
        in.readEnum(OUTCOMES),
        in.readBoolean()
            ? new FileInfo(in.readString(), in.readVarLong(), in.readVarLong(), in.readString())
            : null,
        ReadStatistics.readFrom(in));
  }
}
