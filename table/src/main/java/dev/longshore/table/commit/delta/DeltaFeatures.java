package dev.longshore.table.commit.delta;

import dev.longshore.core.store.Location;
import dev.longshore.table.commit.TableErrors;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.StructField;

/** Rejects the Delta tables whose rules a writer without a query engine would break. */
final class DeltaFeatures {
  private static final String CONSTRAINT_PREFIX = "delta.constraints.";

  /** By key of a field's metadata. */
  private static final Map<String, String> COLUMN_FEATURES =
      Map.of(
          "delta.invariants", "an invariant on the column ",
          "delta.generationExpression", "the generated column ",
          "delta.identity.start", "the identity column ",
          "CURRENT_DEFAULT", "a default value for the column ",
          "__CHAR_VARCHAR_TYPE_STRING", "a length limit on the column ");

  private static final List<String> ICEBERG_PROPERTIES =
      List.of(
          "delta.enableIcebergCompatV1",
          "delta.enableIcebergCompatV2",
          "delta.enableIcebergCompatV3");

  private static final Set<String> CHANGE_DATA_COLUMNS =
      Set.of("_change_type", "_commit_version", "_commit_timestamp");

  private DeltaFeatures() {}

  static void checkWritable(Location table, DeltaVersion version) {
    Optional<String> feature = findUnsupportedFeature(version);
    if (feature.isPresent()) {
      throw TableErrors.createUnsupportedFeatureError(table, feature.get());
    }
    version.checkKernelCanWrite();
  }

  private static Optional<String> findUnsupportedFeature(DeltaVersion version) {
    DeltaMetadata metadata = version.getMetadata();
    for (String property : metadata.properties().keySet()) {
      if (property.startsWith(CONSTRAINT_PREFIX)) {
        return Optional.of(
            "the check constraint " + property.substring(CONSTRAINT_PREFIX.length()));
      }
    }
    if (ICEBERG_PROPERTIES.stream().anyMatch(metadata::isEnabled)
        || !metadata
            .properties()
            .getOrDefault("delta.universalFormat.enabledFormats", "")
            .isEmpty()) {
      return Optional.of("UniForm or Iceberg compatibility");
    } else if (version.getWriterFeatures().contains("materializePartitionColumns")) {
      return Optional.of("the feature materializePartitionColumns");
    }
    return DeltaFields.streamFields(metadata.schema())
        .flatMap(field ->
            COLUMN_FEATURES.entrySet().stream()
                .filter(feature -> field.metadata().contains(feature.getKey()))
                .map(feature -> feature.getValue() + field.name()))
        .findFirst();
  }

  static void checkNoReservedColumn(Location table, DeltaMetadata metadata) {
    if (metadata.isEnabled("delta.enableChangeDataFeed")) {
      for (StructField field : metadata.schema().fields()) {
        if (CHANGE_DATA_COLUMNS.contains(field.name().toLowerCase(Locale.ROOT))) {
          throw TableErrors.createSchemaError(
              table,
              "Its change data feed reserves the column name %s. Leave that column out with --schema, or turn the feed off."
                  .formatted(field.name()));
        }
      }
    }
  }
}
