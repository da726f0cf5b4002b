package dev.longshore.format.schema;

import dev.longshore.format.RecordPosition;
import dev.longshore.format.scan.FileSplit;
import dev.longshore.format.scan.SplitInput;
import dev.longshore.format.scan.SplitOpener;
import dev.longshore.format.schema.ProvisionalType.Finding;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Publishes the notices for the fields that one inference adds to a schema. */
final class NoticeReporter {
  /** Finding a line reads the file again on the driver, so one inference has this budget for it. */
  private static final long MAX_REREAD_BYTES = 256L << 20;

  private static final long FILE_OPEN_COST = 1L << 20;
  private static final Pattern IDENTIFIER = Pattern.compile("\\w+");

  private final SplitOpener opener;
  private final CaseSensitivity caseSensitivity;
  private long remainingBytes = MAX_REREAD_BYTES;

  NoticeReporter(SplitOpener opener, CaseSensitivity caseSensitivity) {
    this.opener = opener;
    this.caseSensitivity = caseSensitivity;
  }

  /** Reports the fields of {@code sample} that are in {@code schema} without a hint. */
  void reportNotices(StructType sample, StructType schema) throws IOException {
    visitType("", sample, schema);
  }

  private void visitType(String path, DataType sampled, DataType resolved) throws IOException {
    if (sampled instanceof StructType struct && resolved instanceof StructType schema) {
      Map<String, StructField> fields = caseSensitivity.indexFields(schema);
      for (StructField field : struct.fields()) {
        StructField column = fields.get(caseSensitivity.toKey(field.name()));
        if (column != null && !FieldMetadata.isHinted(column)) {
          visitType(appendSegment(path, column.name()), field.dataType(), column.dataType());
        }
      }
    } else if (sampled instanceof ArrayType array && resolved instanceof ArrayType schema) {
      visitType(appendSegment(path, "element"), array.elementType(), schema.elementType());
    } else if (sampled instanceof ProvisionalType provisional && resolved instanceof StringType) {
      Finding finding = provisional.createFinding(path).orElse(null);
      if (finding != null) {
        SchemaNotices.publishNotice(createNotice(path, finding));
      }
    }
  }

  private SchemaNotice createNotice(String path, Finding finding) throws IOException {
    ExampleValue example = finding.example();
    String file = opener.store().getRoot().withKey(example.position().file().key()).toString();
    long line = findLineNumber(example.position());
    String message =
        "Column %s is inferred as STRING: the value '%s' in %s%s %s. %s"
            .formatted(
                path,
                example.text(),
                file,
                line == 0 ? "" : ", line " + line + ",",
                finding.reason(),
                finding.remedy());
    return new SchemaNotice(path, file, line, example.text(), finding.option().getKey(), message);
  }

  private long findLineNumber(RecordPosition position) throws InterruptedIOException {
    long cost = position.offset() + FILE_OPEN_COST;
    if (cost > remainingBytes) {
      return 0;
    }
    remainingBytes -= cost;
    try (SplitInput input = opener.openSplit(FileSplit.ofWholeFile(0, position.file()), 0)) {
      return position.findLineNumber(input);
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException e) {
      // The file has changed since it was sampled. The notice is still valid without its line.
      return 0;
    }
  }

  private static String appendSegment(String path, String name) {
    String segment =
        IDENTIFIER.matcher(name).matches() ? name : "`" + name.replace("`", "``") + "`";
    return path.isEmpty() ? segment : path + "." + segment;
  }
}
