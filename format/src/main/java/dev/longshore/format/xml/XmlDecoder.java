package dev.longshore.format.xml;

import static java.util.Objects.requireNonNull;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.FileInput;
import dev.longshore.format.record.FieldMatcher;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.record.RowBuilder;
import dev.longshore.format.value.MutableColumnVector;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Decodes XML files into column vectors. */
final class XmlDecoder implements Decoder.Columnar {
  private final ReadPlan plan;
  private final DecodeListener listener;
  private final Map<Charset, EncodingReader> readersByEncoding = new HashMap<>();
  private @Nullable EncodingReader reader;

  XmlDecoder(ReadPlan plan, DecodeListener listener) {
    this.plan = plan;
    this.listener = listener;
  }

  @Override
  public void open(FileInput input) throws IOException {
    Options options = XmlEncoding.withFileEncoding(plan.getOptions(), input);
    reader =
        readersByEncoding.computeIfAbsent(
            options.get(FormatOptions.ENCODING), encoding -> new EncodingReader(options));
    reader.records.openFile(input);
  }

  @Override
  public @Nullable ColumnarBatch nextBatch() throws IOException {
    return requireNonNull(reader).rows.nextBatch(reader::readRecord);
  }

  @Override
  public void close() {}

  /** With a single variant column, every name matches. */
  private Predicate<String> createColumnNameFilter() {
    String prefix = plan.getOptions().get(XmlOptions.ATTRIBUTE_PREFIX);
    Set<String> names =
        Stream.of(plan.getValueSchema().fieldNames())
            .map(name ->
                EnclosingElementTracker.normalizeName(
                    name.startsWith(prefix) ? name.substring(prefix.length()) : name))
            .collect(Collectors.toSet());
    return plan.findSingleVariantColumn().isPresent() ? name -> true : names::contains;
  }

  /** Reads the files of one encoding. */
  private final class EncodingReader {
    private final XmlRecordCursor records;
    private final RowBuilder rows;
    private final Consumer<XmlElement> rowReader;

    EncodingReader(Options options) {
      this.records = new XmlRecordCursor(options, createColumnNameFilter());
      this.rows = new RowBuilder(plan, records, listener);
      XmlFieldReaders readers = XmlFieldReaders.ofRow(plan, rows);
      this.rowReader =
          plan.findSingleVariantColumn()
              .map(column -> createVariantReader(column, readers))
              .orElseGet(() -> createColumnsReader(readers));
    }

    boolean readRecord() throws IOException {
      if (!records.nextRow()) {
        return false;
      }
      try {
        rowReader.accept(records.parseRow());
      } catch (XMLStreamException malformed) {
        rows.markBadRecord(String.valueOf(malformed.getMessage()));
      }
      return true;
    }

    private Consumer<XmlElement> createColumnsReader(XmlFieldReaders readers) {
      FieldMatcher names = FieldMatcher.ofColumns(plan);
      return new XmlStructReader(readers, plan.getValueSchema(), names)::readRow;
    }

    private Consumer<XmlElement> createVariantReader(StructField field, XmlFieldReaders readers) {
      XmlFieldReader variants = readers.createFieldReader(field);
      MutableColumnVector column =
          rows.getBatch().getRootVector().getChild(plan.getValueSchema().fieldIndex(field.name()));
      return row -> {
        if (variants.readField(List.of(row), column, rows.getBatch().getRowIndex()) != null) {
          rows.markBadRecord("it is too large for a VARIANT");
        }
      };
    }
  }
}
