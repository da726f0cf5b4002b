package dev.longshore.azure.testing;

import java.util.List;
import java.util.regex.Pattern;

/** Minimal XML text handling for Azurite responses. */
final class XmlText {
  private XmlText() {}

  /** The content of each element of that name, still escaped. */
  static List<String> findElements(String xml, String name) {
    return Pattern.compile("<%1$s>(.*?)</%1$s>".formatted(name), Pattern.DOTALL)
        .matcher(xml)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  static String getText(String xml, String name) {
    return findElements(xml, name)
        .get(0)
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&apos;", "'")
        .replace("&amp;", "&");
  }

  static String escapeText(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
