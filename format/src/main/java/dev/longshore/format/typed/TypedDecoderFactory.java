package dev.longshore.format.typed;

import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.schema.SchemaMerger;
import java.util.List;
import org.apache.spark.sql.sources.Filter;

/** Creates the decoders of a format whose files store their schema. */
record TypedDecoderFactory(
    TypedReader.Factory readers,
    OutputKind getOutputKind,
    ReadPlan plan,
    SchemaMerger merger,
    List<Filter> filters,
    boolean countsRescuedRows)
    implements DecoderFactory {
  @Override
  public DecoderFactory withFilters(List<Filter> queryFilters, boolean countsRescued) {
    return new TypedDecoderFactory(
        readers, getOutputKind, plan, merger, queryFilters, countsRescued);
  }

  @Override
  public boolean canSplit(FileStore store, FileInfo file) {
    return true;
  }

  @Override
  public Decoder createDecoder(DecodeListener listener) {
    TypedReader reader = readers.createReader();
    FileCursor file = new FileCursor(this, reader, listener);
    return reader instanceof TypedReader.Columnar columns
        ? new ColumnarDecoder(columns, file, plan.spec().output())
        : new RowDecoder((TypedReader.RowBased) reader, file, plan.spec().output().size());
  }

  boolean isPartitionColumn(String field) {
    return plan.spec().partitionColumns().stream()
        .anyMatch(name -> plan.caseSensitivity().isSameName(name, field));
  }
}
