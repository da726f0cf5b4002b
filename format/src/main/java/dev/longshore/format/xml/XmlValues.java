package dev.longshore.format.xml;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.rescue.RescuedFields;
import dev.longshore.format.value.ValueReader;
import dev.longshore.format.value.ValueReaders;
import dev.longshore.format.value.ValueSettings;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Converts the text of elements to values or to JSON. Not thread-safe. */
final class XmlValues {
  private static final Map<String, Double> NAMED_NUMBERS =
      Map.of(
          "NaN", Double.NaN,
          "INF", Double.POSITIVE_INFINITY,
          "-INF", Double.NEGATIVE_INFINITY,
          "Infinity", Double.POSITIVE_INFINITY,
          "-Infinity", Double.NEGATIVE_INFINITY);
  private static final Pattern JSON_SCALAR =
      Pattern.compile("true|false|-?(0|[1-9]\\d{0,18})(\\.\\d{1,19})?");

  private final ValueReaders readers;

  private final String valueTag;
  private final @Nullable String nullValue;
  private final boolean trims;

  XmlValues(ValueSettings settings) {
    Options options = settings.options();
    this.readers = new ValueReaders(settings, NAMED_NUMBERS);

    this.valueTag = options.get(XmlOptions.VALUE_TAG);
    this.nullValue = options.find(FormatOptions.NULL_VALUE).orElse(null);
    this.trims = options.get(XmlOptions.IGNORE_SURROUNDING_SPACES);
  }

  String getValueTag() {
    return valueTag;
  }

  /** Returns the inner text, or null if it equals the {@code nullValue}. */
  @Nullable String getText(XmlElement element) {
    String text = trims ? element.getInnerText().trim() : element.getInnerText();
    return text.equals(nullValue) ? null : text;
  }

  ValueReaders getReaders() {
    return readers;
  }

  /** Extends a {@code BOOLEAN} reader by XML Schema's {@code 0} and {@code 1}. */
  static ValueReader addBooleanDigits(ValueReader reader) {
    return (text, from, to, column, row) -> {
      boolean isDigit = to - from == 1 && (text[from] == '0' || text[from] == '1');
      if (isDigit) {
        column.setLong(row, text[from] - '0');
      }
      return isDigit || reader.read(text, from, to, column, row);
    };
  }

  /** The occurrences of one name as JSON, with every value a string. */
  String toJson(List<XmlElement> occurrences) {
    return toJson(occurrences, RescuedFields::quoteString);
  }

  /** The same, with plain numbers and booleans as such. */
  String toTypedJson(List<XmlElement> occurrences) {
    return toJson(
        occurrences,
        text -> JSON_SCALAR.matcher(text).matches() ? text : RescuedFields.quoteString(text));
  }

  private String toJson(List<XmlElement> occurrences, UnaryOperator<String> scalar) {
    StringJoiner json =
        occurrences.size() == 1 ? new StringJoiner("") : new StringJoiner(",", "[", "]");
    for (XmlElement element : occurrences) {
      if (element.isTextOnly()) {
        String text = getText(element);
        json.add(text == null ? "null" : scalar.apply(text));
      } else {
        RescuedFields members = new RescuedFields();
        for (Map.Entry<String, List<XmlElement>> member :
            element.groupMembers(valueTag).entrySet()) {
          members.addJson(member.getKey(), toJson(member.getValue(), scalar));
        }
        json.add(members.toJson());
      }
    }
    return json.toString();
  }
}
