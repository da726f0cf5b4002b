package dev.longshore.format.archive;

import dev.longshore.core.filter.Glob;
import dev.longshore.core.options.ArchiveOptions;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SourceOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.format.ArchiveType;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import java.util.Optional;
import org.apache.spark.sql.types.StructType;

/** Extends a format to the entries of archives. Other files reach it unchanged. */
public record ArchiveFormat(Format entryFormat) implements Format {
  private static final String ENABLED = "spark.sql.files.archive.reader.enabled";

  @Override
  public void validateOptions(SessionSettings settings, Options options) {
    // Rejects an invalid glob before the first archive arrives.
    options.find(ArchiveOptions.PATH_FILTER).ifPresent(Glob::parse);
    entryFormat.validateOptions(settings, options);
  }

  @Override
  public Optional<StructType> getFixedSchema() {
    return entryFormat.getFixedSchema();
  }

  @Override
  public SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    SchemaInferrer inferrer = entryFormat.createInferrer(settings, options);
    return isEnabled(settings) ? new ArchiveInferrer(inferrer, options) : inferrer;
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    DecoderFactory decoders = entryFormat.createDecoderFactory(settings, spec);
    return isEnabled(settings) ? new ArchiveDecoder.Factory(decoders, spec.options()) : decoders;
  }

  static boolean isArchive(FileInfo file) {
    return ArchiveType.findByName(file.key()).isPresent();
  }

  static boolean skipsCorruptFiles(Options options) {
    return options.get(SourceOptions.IGNORE_CORRUPT_FILES)
        || options.isSet(FormatOptions.BAD_RECORDS_PATH);
  }

  private static boolean isEnabled(SessionSettings settings) {
    return !settings.get(ENABLED, "true").strip().equalsIgnoreCase("false");
  }
}
