package dev.longshore.cli.ingest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.longshore.cli.console.CommandException;
import dev.longshore.cli.console.Formatters;
import dev.longshore.cli.state.StoredOptions;
import dev.longshore.core.change.ChangePolicy;
import dev.longshore.core.spi.FileStoreFactory;
import dev.longshore.core.store.Location;
import dev.longshore.table.load.LoadSettings;
import dev.longshore.table.load.Provenance;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The flags that say how rows are written. The checkpoint keeps them for later runs. */
final class LoadFlags {
  private static final String ON_CHANGE = "on-change";
  private static final String QUARANTINE = "quarantine";
  private static final String MAX_BAD_RECORDS = "max-bad-records";
  private static final String PARTITION_BY = "partition-by";
  static final String PROVENANCE = "provenance";

  /** The keys that {@code --unset} accepts. */
  static final Set<String> KEYS =
      Set.of(ON_CHANGE, QUARANTINE, MAX_BAD_RECORDS, PARTITION_BY, PROVENANCE);

  /** The values of {@code --on-change}. */
  enum ChangeAction {
    REPLACE,
    APPEND,
    IGNORE;

    @Override
    public String toString() {
      return Formatters.formatEnum(this);
    }
  }

  @Option(
      names = "--" + ON_CHANGE,
      paramLabel = "ACTION",
      order = 20,
      description =
          "For a loaded file that changes: ${COMPLETION-CANDIDATES}. By default it is reported, with exit code 1.")
  private @Nullable ChangeAction changeAction;

  @Option(
      names = "--" + QUARANTINE,
      paramLabel = "DIRECTORY",
      order = 21,
      description = "Copy a bad file here and load the rest, with exit code 1.")
  private @Nullable String quarantine;

  @Option(
      names = "--" + MAX_BAD_RECORDS,
      paramLabel = "SHARE",
      order = 22,
      converter = ShareConverter.class,
      description =
          "Also quarantine a file with a larger share of rescued rows, such as 0.01 or 1%%.")
  private @Nullable Double maxBadShare;

  @Option(
      names = "--" + PARTITION_BY,
      paramLabel = "COLUMNS",
      order = 23,
      description =
          "Partition a new table by these comma-separated columns, of the data or the path.")
  private @Nullable String partitionBy;

  @Option(
      names = "--" + PROVENANCE,
      paramLabel = "LEVEL",
      order = 24,
      description =
          "none, file (adds _source_file; the default for a new table) or time (also _load_time).")
  private @Nullable Provenance provenance;

  /** Parses a fraction or a percentage. */
  static final class ShareConverter implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      if (text.matches("\\d*\\.?\\d+%?")) {
        BigDecimal share =
            new BigDecimal(text.replace("%", "")).movePointLeft(text.endsWith("%") ? 2 : 0);
        if (share.doubleValue() < 1) {
          return share.doubleValue();
        }
      }
      throw new TypeConversionException(
          "'%s' is not a share below 1, such as 0.01 or 1%%".formatted(text));
    }
  }

  /** Returns the flags that this command line sets. */
  Map<String, String> getValues(FileStoreFactory stores) {
    Map<String, @Nullable Object> flags = new HashMap<>();
    flags.put(ON_CHANGE, changeAction);
    flags.put(
        QUARANTINE, quarantine == null ? null : stores.resolveLocation(quarantine).toDirectory());
    flags.put(MAX_BAD_RECORDS, maxBadShare);
    flags.put(PARTITION_BY, partitionBy);
    flags.put(PROVENANCE, provenance);
    Map<String, String> values = new TreeMap<>();
    flags.forEach((key, value) -> {
      if (value != null) {
        values.put(key, value.toString());
      }
    });
    return values;
  }

  static LoadSettings toSettings(Map<String, String> values) {
    return new LoadSettings(
        Optional.ofNullable(values.get(PROVENANCE))
            .map(name -> Provenance.valueOf(name.toUpperCase(Locale.ROOT))),
        Stream.ofNullable(values.get(PARTITION_BY))
            .flatMap(names -> Stream.of(names.split(",", -1)))
            .map(String::strip)
            .toList(),
        ChangePolicy.valueOf(values.getOrDefault(ON_CHANGE, "report").toUpperCase(Locale.ROOT)),
        Optional.ofNullable(values.get(QUARANTINE)).map(Location::parse),
        Stream.ofNullable(values.get(MAX_BAD_RECORDS))
            .mapToDouble(Double::parseDouble)
            .findFirst());
  }

  static Map<String, String> readValues(TargetTable table) throws IOException {
    Location file = getFile(table);
    Optional<byte[]> content = table.store().readFile(file.key());
    try {
      return content.isEmpty()
          ? Map.of()
          : new ObjectMapper()
              .readValue(content.get(), new TypeReference<TreeMap<String, String>>() {});
    } catch (JsonProcessingException e) {
      throw new CommandException(
          "%s is corrupt. Restore it, or delete it and specify its flags again."
              .formatted(Formatters.formatPath(file)));
    }
  }

  static void writeValues(TargetTable table, Map<String, String> values) throws IOException {
    table
        .store()
        .replaceFile(
            getFile(table).key(),
            new ObjectMapper().writerWithDefaultPrettyPrinter().writeValueAsBytes(values));
  }

  private static Location getFile(TargetTable table) {
    return table.getCheckpointLocation().resolve(StoredOptions.LOAD_FLAGS_FILE);
  }
}
