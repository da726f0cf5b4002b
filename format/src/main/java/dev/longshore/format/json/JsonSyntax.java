package dev.longshore.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Option;
import dev.longshore.core.options.Options;
import dev.longshore.format.value.ValueReaders;
import dev.longshore.format.value.ValueSettings;
import java.util.Map;

/** The JSON syntax that the options allow, and a Jackson factory configured for it. */
record JsonSyntax(Options options, JsonFactory factory, boolean usesFastPath) {
  static final int MAX_DEPTH = 1000;

  private static final Map<String, Double> NAMED_NUMBERS =
      Map.of(
          "NaN", Double.NaN,
          "Infinity", Double.POSITIVE_INFINITY,
          "+Infinity", Double.POSITIVE_INFINITY,
          "+INF", Double.POSITIVE_INFINITY,
          "-Infinity", Double.NEGATIVE_INFINITY,
          "-INF", Double.NEGATIVE_INFINITY);

  private static final Map<JsonReadFeature, Option<Boolean>> FEATURES =
      Map.of(
          JsonReadFeature.ALLOW_JAVA_COMMENTS, FormatOptions.ALLOW_COMMENTS,
          JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, FormatOptions.ALLOW_UNQUOTED_FIELD_NAMES,
          JsonReadFeature.ALLOW_SINGLE_QUOTES, FormatOptions.ALLOW_SINGLE_QUOTES,
          JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS,
              FormatOptions.ALLOW_NUMERIC_LEADING_ZEROS,
          JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, FormatOptions.ALLOW_NON_NUMERIC_NUMBERS,
          JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER, FormatOptions.ALLOW_ANY_ESCAPE,
          JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              FormatOptions.ALLOW_UNQUOTED_CONTROL_CHARS);

  JsonSyntax(Options options, boolean usesFastPath) {
    this(options, createFactory(options), usesFastPath);
  }

  ValueReaders createValueReaders(ValueSettings settings) {
    boolean hasNames = options.get(FormatOptions.ALLOW_NON_NUMERIC_NUMBERS);
    return new ValueReaders(settings, hasNames ? NAMED_NUMBERS : Map.of());
  }

  private static JsonFactory createFactory(Options options) {
    JsonFactoryBuilder builder =
        new JsonFactoryBuilder()
            // Objects keyed by IDs have an unbounded number of names.
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_DEPTH)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build());
    FEATURES.forEach((feature, option) -> builder.configure(feature, options.get(option)));
    return builder.build();
  }
}
