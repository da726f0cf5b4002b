package dev.longshore.format.excel;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the string of an {@code .xlsx} file, which may consist of several formatted runs. */
final class RichText {
  /** How characters that XML cannot hold are stored, such as a carriage return. */
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private RichText() {}

  /** Reads the current {@code si} or {@code is} element to its end. */
  static String readString(XmlPart part, boolean includesPhonetics) throws IOException {
    StringBuilder text = new StringBuilder();
    StringBuilder phonetics = new StringBuilder(0);
    boolean isPhonetic = false;
    for (int depth = part.getDepth(); part.nextDescendant(depth); ) {
      if (part.getDepth() == depth + 1) {
        isPhonetic = part.getName().equals("rPh");
      }
      if (part.getName().equals("t")) {
        (isPhonetic ? phonetics : text).append(part.readText());
        if (text.length() + phonetics.length() > XmlPart.MAX_VALUE_LENGTH) {
          throw part.createValueSizeError();
        }
      }
    }
    return decodeEscapes(
        appendPhonetics(text.toString(), includesPhonetics ? phonetics.toString() : ""));
  }

  static String appendPhonetics(String text, String phonetics) {
    return phonetics.isEmpty() ? text : text + " " + phonetics;
  }

  static String decodeEscapes(String text) {
    if (!text.contains("_x")) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(escape ->
            Matcher.quoteReplacement(String.valueOf((char) Integer.parseInt(escape.group(1), 16))));
  }
}
