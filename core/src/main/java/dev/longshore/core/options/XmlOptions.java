package dev.longshore.core.options;

/** Spark's own XML options. Those that XML shares with JSON and CSV are {@link FormatOptions}. */
public final class XmlOptions {
  public static final Option<String> ROW_TAG =
      Option.of("rowTag", "an element's name, without angle brackets", XmlOptions::parseName)
          .withDescription("The element that is one row. Required.");

  public static final Option<String> ATTRIBUTE_PREFIX =
      Option.ofString("attributePrefix")
          .withDefault("_")
          .withDescription("The prefix of the field name of an attribute.");

  public static final Option<String> VALUE_TAG =
      Option.of("valueTag", "a field's name", XmlOptions::parseName)
          .withDefault("_VALUE")
          .withDescription("The field for the text of an element that has attributes or children.");

  public static final Option<Boolean> EXCLUDE_ATTRIBUTE =
      Option.ofBoolean("excludeAttribute")
          .withDefault("false")
          .withDescription("Whether attributes are ignored.");

  public static final Option<Boolean> IGNORE_NAMESPACE =
      Option.ofBoolean("ignoreNamespace")
          .withDefault("false")
          .withDescription("Whether a prefix such as `dc:` is dropped from names within a row.");

  public static final Option<Boolean> IGNORE_SURROUNDING_SPACES =
      Option.ofBoolean("ignoreSurroundingSpaces")
          .withDefault("true")
          .withDescription("Whether spaces around a value are dropped.");

  public static final Option<String> WILDCARD_COLUMN =
      Option.ofString("wildcardColName")
          .withDefault("xs_any")
          .withDescription(
              "A field of this name takes the content of elements that match no other.");

  public static final Option<String> ROW_VALIDATION_XSD_PATH =
      Option.ofPath("rowValidationXSDPath")
          .withDescription("An XSD file. A row that it rejects is a bad record. Needs Spark 4.");

  private XmlOptions() {}

  private static String parseName(String text) {
    ValueParsers.checkArgument(text.strip().matches("[^<>]+"));
    return text.strip();
  }
}
