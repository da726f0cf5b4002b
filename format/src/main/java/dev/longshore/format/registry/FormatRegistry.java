package dev.longshore.format.registry;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.ArchiveOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.format.Format;
import dev.longshore.format.archive.ArchiveFormat;
import dev.longshore.format.avro.AvroFormat;
import dev.longshore.format.binaryfile.BinaryFileFormat;
import dev.longshore.format.binaryfile.FileReferenceFormat;
import dev.longshore.format.csv.CsvFormat;
import dev.longshore.format.excel.ExcelFormat;
import dev.longshore.format.json.JsonFormat;
import dev.longshore.format.orc.OrcFormat;
import dev.longshore.format.parquet.ParquetFormat;
import dev.longshore.format.text.TextFormat;
import dev.longshore.format.xml.XmlFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The values of {@code cloudFiles.format}. */
public final class FormatRegistry {
  /** Created lazily, because a format may need classes that this Spark lacks. */
  private static final Map<String, Function<Options, Format>> BY_NAME =
      Map.ofEntries(
          Map.entry("avro", options -> new ArchiveFormat(new AvroFormat())),
          Map.entry("binaryFile", FormatRegistry::createBinaryFileFormat),
          Map.entry("csv", options -> new ArchiveFormat(new CsvFormat())),
          Map.entry("excel", options -> new ArchiveFormat(ExcelFormat.of(options))),
          Map.entry("file", options -> new FileReferenceFormat()),
          Map.entry("json", options -> new ArchiveFormat(new JsonFormat())),
          Map.entry("orc", options -> new ArchiveFormat(new OrcFormat())),
          Map.entry("text", options -> new ArchiveFormat(new TextFormat())),
          Map.entry("xml", options -> new ArchiveFormat(new XmlFormat())),
          Map.entry("parquet", options -> new ArchiveFormat(new ParquetFormat())));

  private static final Map<String, String> BY_EXTENSION =
      Map.ofEntries(
          Map.entry("json", "json"),
          Map.entry("jsonl", "json"),
          Map.entry("ndjson", "json"),
          Map.entry("csv", "csv"),
          Map.entry("tsv", "csv"),
          Map.entry("xml", "xml"),
          Map.entry("parquet", "parquet"),
          Map.entry("avro", "avro"),
          Map.entry("orc", "orc"),
          Map.entry("txt", "text"),
          Map.entry("xlsx", "excel"),
          Map.entry("xlsm", "excel"),
          Map.entry("xls", "excel"));

  private static final Pattern EXTENSION =
      Pattern.compile(
          "\\.([a-z]+?)(\\.(gz|gzip|bz2|zst|zstd|lz4|snappy|deflate|xz|lzma|sz|zlib))?$");

  private FormatRegistry() {}

  public static Format of(Options options) {
    String names = String.join(", ", new TreeSet<>(BY_NAME.keySet()));
    String name =
        options
            .find(SourceOptions.FORMAT)
            .orElseThrow(() ->
                new CloudFilesException(
                    ErrorCode.CF_FILE_FORMAT_REQUIRED,
                    "Set the option %s to one of %s.".formatted(SourceOptions.FORMAT, names)));
    return BY_NAME.entrySet().stream()
        .filter(format -> format.getKey().equalsIgnoreCase(name.strip()))
        .map(format -> format.getValue().apply(options))
        .findFirst()
        .orElseThrow(() ->
            new CloudFilesException(
                ErrorCode.CF_FAILED_TO_FIND_PROVIDER,
                "Cannot read the format '%s'. Set %s to one of %s."
                    .formatted(name, SourceOptions.FORMAT, names)));
  }

  /** The format that a file's extension indicates, ignoring a compression extension. */
  public static Optional<String> findFormatByExtension(String fileName) {
    Matcher extension = EXTENSION.matcher(fileName.toLowerCase(Locale.ROOT));
    return extension.find()
        ? Optional.ofNullable(BY_EXTENSION.get(extension.group(1)))
        : Optional.empty();
  }

  private static Format createBinaryFileFormat(Options options) {
    Format format = new BinaryFileFormat();
    return options.get(ArchiveOptions.WHOLE_FILE) ? format : new ArchiveFormat(format);
  }
}
