package dev.longshore.format.record;

import dev.longshore.format.schema.CaseSensitivity;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Matches the names in a file to the fields of one struct, or to the columns of the schema. The
 * exact name takes precedence; {@link CaseSensitivity#readsOtherCase} decides about the others.
 */
public final class FieldMatcher {
  /** What a name in a file denotes. */
  public enum Kind {
    FIELD,
    /** A column whose values come from the path. */
    PARTITION,
    /**
     * A name that is neither read nor added to the schema: a field in another case, an empty name,
     * or the rescue or corrupt-record column.
     */
    RESERVED,
    /** A second name for a field. Its value is rescued, or else the record is bad. */
    DUPLICATE,
    UNKNOWN
  }

  /** A name's kind and, for a field, its index in the struct; otherwise -1. */
  public record Match(Kind kind, int index) {}

  private static final Match PARTITION = new Match(Kind.PARTITION, -1);
  private static final Match RESERVED = new Match(Kind.RESERVED, -1);
  private static final Match DUPLICATE = new Match(Kind.DUPLICATE, -1);
  private static final Match UNKNOWN = new Match(Kind.UNKNOWN, -1);

  private final CaseSensitivity caseSensitivity;
  private final Match secondNameMatch;
  private final Map<String, Match> exactMatches = new HashMap<>();
  private final Map<String, Match> caseFoldedMatches = new HashMap<>();

  /**
   * Creates a matcher for inference, which has no read plan.
   *
   * @param readsOtherCase the result of {@link CaseSensitivity#readsOtherCase}
   */
  public FieldMatcher(StructType struct, CaseSensitivity caseSensitivity, boolean readsOtherCase) {
    this(struct, caseSensitivity, readsOtherCase, DUPLICATE);
  }

  private FieldMatcher(
      StructType struct,
      CaseSensitivity caseSensitivity,
      boolean readsOtherCase,
      Match secondNameMatch) {
    this.caseSensitivity = caseSensitivity;
    this.secondNameMatch = secondNameMatch;
    String[] fields = struct.fieldNames();
    for (int index = 0; index < fields.length; index++) {
      Match match = new Match(Kind.FIELD, index);
      exactMatches.putIfAbsent(fields[index], match);
      caseFoldedMatches.putIfAbsent(
          caseSensitivity.toKey(fields[index]), readsOtherCase ? match : RESERVED);
    }
    caseFoldedMatches.putIfAbsent("", RESERVED);
  }

  /** The matcher for a nested struct. */
  public static FieldMatcher ofStruct(StructType struct, ReadPlan plan) {
    // A declared schema without rescue selects fields, so a second name is one that it omits.
    boolean ignoresSecondName = plan.spec().isDeclared() && !plan.isRescueEnabled();
    return new FieldMatcher(
        struct,
        plan.caseSensitivity(),
        CaseSensitivity.readsOtherCase(plan.getOptions(), plan.isRescueEnabled()),
        ignoresSecondName ? RESERVED : DUPLICATE);
  }

  /** The matcher for top-level names, whose indexes are those of the plan's value schema. */
  public static FieldMatcher ofColumns(ReadPlan plan) {
    return ofStruct(plan.getValueSchema(), plan).reserveColumns(plan);
  }

  /** The index of the field that has exactly this name, or -1. */
  public int findExactIndex(String name) {
    return exactMatches.getOrDefault(name, UNKNOWN).index();
  }

  public Match matchName(String name) {
    Match match = exactMatches.get(name);
    return match != null
        ? match
        : caseFoldedMatches.getOrDefault(caseSensitivity.toKey(name), UNKNOWN);
  }

  /** Matches all names of one struct. Each field gets its exact name, or else the first variant. */
  public Match[] matchNames(List<String> names) {
    Match[] matches = new Match[names.size()];
    BitSet matchedFields = new BitSet();
    for (boolean isExactPass : new boolean[] {true, false}) {
      for (int position = 0; position < matches.length; position++) {
        String name = names.get(position);
        if (exactMatches.containsKey(name) == isExactPass) {
          Match match = matchName(name);
          if (match.index() >= 0 && matchedFields.get(match.index())) {
            match = isExactPass ? DUPLICATE : secondNameMatch;
          } else if (match.index() >= 0) {
            matchedFields.set(match.index());
          }
          matches[position] = match;
        }
      }
    }
    return matches;
  }

  /** The match for a case variant whose field already has a name in the same struct. */
  public Match getSecondNameMatch() {
    return secondNameMatch;
  }

  private FieldMatcher reserveColumns(ReadPlan plan) {
    plan.spec().partitionColumns().forEach(name -> reserveName(name, PARTITION));
    reserveName(plan.spec().rescueColumn(), RESERVED);
    reserveName(plan.policy().corruptColumn(), RESERVED);
    return this;
  }

  private void reserveName(@Nullable String name, Match match) {
    if (name != null) {
      caseFoldedMatches.putIfAbsent(caseSensitivity.toKey(name), match);
    }
  }
}
