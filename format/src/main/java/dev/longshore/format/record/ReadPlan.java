package dev.longshore.format.record;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.SchemaOptions;
import dev.longshore.core.options.SchemaOptions.EvolutionMode;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.rescue.ParsePolicy;
import dev.longshore.format.rescue.RescueColumn;
import dev.longshore.format.schema.CaseSensitivity;
import dev.longshore.format.schema.ProvisionalSchemas;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.shim.VariantBytes;
import dev.longshore.format.value.ValueSettings;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** A {@link ReadSpec} with the session settings that apply to it, resolved on the driver. */
public record ReadPlan(
    ReadSpec spec,
    ParsePolicy policy,
    RescueColumn rescue,
    ValueSettings values,
    CaseSensitivity caseSensitivity)
    implements Serializable {

  public static ReadPlan of(SessionSettings settings, ReadSpec spec) {
    ParsePolicy policy = ParsePolicy.of(settings, spec);
    ValueSettings.Conversion conversion =
        spec.isDeclared() ? ValueSettings.Conversion.DECLARED : ValueSettings.Conversion.EXACT;
    ValueSettings values =
        ValueSettings.of(
            settings,
            spec.options(),
            policy.mayRound() ? ValueSettings.Conversion.ROUNDING : conversion);
    return new ReadPlan(
        spec, policy, RescueColumn.of(settings), values, CaseSensitivity.of(settings));
  }

  public Options getOptions() {
    return spec.options();
  }

  public boolean isRescueEnabled() {
    return spec.rescueColumn() != null;
  }

  /** Whether every record that could change the inferred schema stops the read. */
  public boolean isProvisional() {
    return ProvisionalSchemas.isProvisional(getOptions());
  }

  /** Whether a new field stops the read. */
  public boolean failsOnNewFields() {
    return spec.evolution() != EvolutionMode.NONE && spec.evolution() != EvolutionMode.RESCUE;
  }

  /** Whether a value that needs a wider type stops the read. */
  public boolean failsOnWiderTypes() {
    return spec.evolution() == EvolutionMode.ADD_NEW_COLUMNS_WITH_TYPE_WIDENING;
  }

  /** The columns that receive a file's values: all except the corrupt-record column. */
  public StructType getValueSchema() {
    return StructTypes.filterFields(
        spec.dataSchema(), field -> !field.name().equals(policy.corruptColumn()));
  }

  /** The {@code singleVariantColumn}, if the schema has it. */
  public Optional<StructField> findSingleVariantColumn() {
    return getOptions()
        .find(SchemaOptions.SINGLE_VARIANT_COLUMN)
        .flatMap(name ->
            Stream.of(getValueSchema().fields())
                .filter(field -> field.name().equals(name))
                .filter(field -> VariantBytes.isVariant(field.dataType()))
                .findFirst());
  }

  /**
   * Selects the columns whose values need not be parsed. A pruned column is still parsed if its
   * values could be rescued into the output, make a record bad, or evolve the schema.
   */
  public Predicate<StructField> createSkippedColumnFilter() {
    Set<String> output = new HashSet<>(List.of(spec.output().fieldNames()));
    boolean areMismatchesIgnored =
        isRescueEnabled()
            && !output.contains(spec.rescueColumn())
            && !failsOnWiderTypes()
            && !getOptions().get(FormatOptions.FAIL_ON_WIDENED_FIELDS);
    return field -> {
      DataType type = field.dataType();
      boolean canEvolve =
          failsOnNewFields() && (type instanceof StructType || type instanceof ArrayType);
      boolean isAlwaysFit = type instanceof StringType && !output.contains(spec.rescueColumn());
      return !output.contains(field.name()) && !canEvolve && (areMismatchesIgnored || isAlwaysFit);
    };
  }
}
