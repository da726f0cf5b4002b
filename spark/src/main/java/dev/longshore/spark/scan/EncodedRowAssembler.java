package dev.longshore.spark.scan;

import dev.longshore.format.DecoderFactory;
import dev.longshore.format.value.MutableColumnVector;
import dev.longshore.format.value.UnsafeRowEncoder;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Encodes {@link UnsafeRow}s from a decoder that fills {@link MutableColumnVector}s, without a
 * projection.
 */
final class EncodedRowAssembler implements OutputAssembler {
  private final int[] ordinals;
  private final List<MutableColumnVector> constantColumns;
  private @Nullable ColumnarBatch batch;
  private UnsafeRowEncoder encoder = new UnsafeRowEncoder(List.of(), Set.of());
  private int nextRowIndex;
  private int rowCount;

  EncodedRowAssembler(OutputProjection projection) {
    ordinals = projection.getOrdinals();
    constantColumns =
        Stream.of(projection.constant().fields())
            .map(field -> new MutableColumnVector(field.dataType(), () -> 1))
            .toList();
  }

  static boolean isApplicable(DecoderFactory decoders, OutputProjection projection) {
    return decoders.getOutputKind() == DecoderFactory.OutputKind.COLUMNS
        && UnsafeRowEncoder.supportsType(projection.required());
  }

  @Override
  public void startFile(InternalRow values) {
    for (int i = 0; i < constantColumns.size(); i++) {
      MutableColumnVector column = constantColumns.get(i);
      column.reset();
      column.setScalar(0, values.get(i, column.dataType()));
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A reused batch object has the same vectors.
  public void addDecoded(Object decoded) {
    ColumnarBatch rows = (ColumnarBatch) decoded;
    if (rows != batch) {
      batch = rows;
      int width = rows.numCols();
      encoder =
          new UnsafeRowEncoder(
              IntStream.of(ordinals)
                  .mapToObj(i ->
                      i < width
                          ? (MutableColumnVector) rows.column(i)
                          : constantColumns.get(i - width))
                  .toList(),
              Set.copyOf(constantColumns));
    }
    nextRowIndex = 0;
    rowCount = rows.numRows();
  }

  @Override
  public @Nullable Object pollOutput() {
    return nextRowIndex < rowCount ? encoder.encodeRow(nextRowIndex++) : null;
  }
}
