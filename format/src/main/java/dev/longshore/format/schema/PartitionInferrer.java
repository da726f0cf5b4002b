package dev.longshore.format.schema;

import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.Keys;
import dev.longshore.core.store.Location;
import dev.longshore.format.schema.PartitionPaths.Segment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Infers partition columns from file paths. */
record PartitionInferrer(
    Options options, Location base, CaseSensitivity caseSensitivity, String timeZone) {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionInferrer.class);
  private static final String INTEGER = "0|-?[1-9]\\d*";
  private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";

  /** A month, day, hour or minute, such as the {@code 01} that follows {@code month=12}. */
  private static final Pattern PADDED_CALENDAR_FIELD = Pattern.compile("0\\d");

  /**
   * The patterns are strict, so that a value such as {@code 007} or {@code 1.10} stays a string.
   */
  private static final List<CandidateType> CANDIDATES =
      List.of(
          new CandidateType(DataTypes.IntegerType, INTEGER),
          new CandidateType(DataTypes.LongType, INTEGER),
          new CandidateType(
              DataTypes.DoubleType, "-?(?=(\\.?\\d){1,15}$)(0|[1-9]\\d*)(\\.(0|\\d*[1-9]))?"),
          new CandidateType(DataTypes.DateType, DATE),
          new CandidateType(
              DataTypes.TimestampType, DATE + "( \\d\\d:\\d\\d:\\d\\d(\\.\\d{1,6}0*)?)?"));

  private record CandidateType(DataType type, Pattern pattern) {
    CandidateType(DataType type, String regex) {
      this(type, Pattern.compile(regex));
    }

    boolean matchesText(String text) {
      return pattern.matcher(text).matches();
    }
  }

  /** Whether a column of an inferred {@code type} preserves {@code text}, if the cast succeeds. */
  static boolean isLossless(DataType type, String text) {
    return PADDED_CALENDAR_FIELD.matcher(text).matches()
        || CANDIDATES.stream()
            .filter(candidate -> candidate.type().equals(type))
            .allMatch(candidate -> candidate.matchesText(text));
  }

  /** The keys in {@code partitionColumns}, if it is set; an empty list means no columns. */
  Optional<List<String>> findListedKeys() {
    return options
        .find(SchemaOptions.PARTITION_COLUMNS)
        .map(list -> Stream.of(list.split(",")).map(String::strip).filter(key -> !key.isEmpty()))
        .map(this::removeDuplicateKeys);
  }

  /** The listed keys, with their types in {@code known} or else as strings. */
  Optional<StructType> findListedColumns(StructType known) {
    return findListedKeys()
        .map(List::stream)
        .map(keys ->
            keys.map(key -> caseSensitivity.findField(known, key).orElse(createStringColumn(key)))
                .toList())
        .map(StructTypes::of);
  }

  StructType inferColumns(List<FileInfo> files) {
    List<List<Segment>> paths =
        files.stream()
            .map(file -> Keys.getParent(file.key()))
            .distinct()
            .map(directory -> PartitionPaths.parseSegments(base, directory, caseSensitivity))
            .toList();
    List<String> keys = findListedKeys().orElseGet(() -> findCommonKeys(paths));
    return StructTypes.of(keys.stream().map(key -> inferColumn(key, paths)).toList());
  }

  private List<String> findCommonKeys(List<List<Segment>> paths) {
    Map<List<String>, List<String>> layouts = new LinkedHashMap<>();
    for (List<Segment> path : paths) {
      List<String> keys = path.stream().map(Segment::column).toList();
      layouts.putIfAbsent(keys.stream().map(caseSensitivity::toKey).toList(), keys);
    }
    if (layouts.size() > 1) {
      LOG.warn(
          "The directories below {} have different partition keys, {}, so none is a column. List the keys in {}.",
          base,
          layouts.values().stream().limit(5).toList(),
          SchemaOptions.PARTITION_COLUMNS);
    }
    return layouts.size() == 1 ? layouts.values().iterator().next() : List.of();
  }

  private StructField inferColumn(String key, List<List<Segment>> paths) {
    Set<String> values =
        paths.stream()
            .flatMap(List::stream)
            .filter(segment -> caseSensitivity.isSameName(segment.column(), key))
            .map(Segment::value)
            .filter(value -> !value.isEmpty())
            .collect(Collectors.toSet());
    if (values.isEmpty() || !options.get(SchemaOptions.INFER_COLUMN_TYPES)) {
      return createStringColumn(key);
    }
    return CANDIDATES.stream()
        .filter(candidate -> acceptsAllValues(candidate, values))
        .findFirst()
        .map(candidate -> StructTypes.createField(key, candidate.type()))
        .orElse(createStringColumn(key));
  }

  private boolean acceptsAllValues(CandidateType candidate, Set<String> values) {
    Cast cast = PartitionColumns.createCast(candidate.type(), timeZone);
    return values.stream().allMatch(candidate::matchesText)
        && values.stream().allMatch(value -> PartitionColumns.castValue(cast, value) != null);
  }

  private List<String> removeDuplicateKeys(Stream<String> keys) {
    Map<String, String> namesByKey = new LinkedHashMap<>();
    keys.forEach(key -> namesByKey.putIfAbsent(caseSensitivity.toKey(key), key));
    return List.copyOf(namesByKey.values());
  }

  private static StructField createStringColumn(String key) {
    return StructTypes.createField(key, DataTypes.StringType);
  }
}
