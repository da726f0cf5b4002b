package dev.longshore.format.xml;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One element. An attribute, or text beside attributes or children, is an element with only text.
 *
 * @param tag the name as written
 * @param name the name of the field that it belongs in
 * @param content texts and elements, in order, with no two texts in a row
 */
record XmlElement(String tag, String name, List<XmlElement> attributes, List<Object> content) {
  static XmlElement ofText(String tag, String name, String text) {
    return new XmlElement(tag, name, List.of(), List.of(text));
  }

  boolean hasChildren() {
    return content.size() > 1 || (content.size() == 1 && content.get(0) instanceof XmlElement);
  }

  boolean isTextOnly() {
    return attributes.isEmpty() && !hasChildren();
  }

  /** The attributes, children and texts that are not blank, by field name. */
  Map<String, List<XmlElement>> groupMembers(String valueTag) {
    Map<String, List<XmlElement>> members = new LinkedHashMap<>();
    attributes.forEach(attribute -> addMember(attribute, members));
    for (Object item : content) {
      if (item instanceof XmlElement child) {
        addMember(child, members);
      } else if (!((String) item).trim().isEmpty()) {
        addMember(ofText(valueTag, valueTag, (String) item), members);
      }
    }
    return members;
  }

  /** The text, or if there are children, the XML between the tags. */
  String getInnerText() {
    if (hasChildren()) {
      return appendContent(new StringBuilder()).toString();
    }
    return content.isEmpty() ? "" : (String) content.get(0);
  }

  private static void addMember(XmlElement member, Map<String, List<XmlElement>> members) {
    members.computeIfAbsent(member.name, name -> new ArrayList<>(1)).add(member);
  }

  private StringBuilder appendContent(StringBuilder xml) {
    for (Object item : content) {
      if (item instanceof XmlElement child) {
        xml.append('<').append(child.tag);
        for (XmlElement attribute : child.attributes) {
          String value = escapeText(attribute.getInnerText()).replace("\"", "&quot;");
          xml.append(' ').append(attribute.tag).append("=\"").append(value).append('"');
        }
        child.appendContent(xml.append('>')).append("</").append(child.tag).append('>');
      } else {
        xml.append(escapeText((String) item));
      }
    }
    return xml;
  }

  private static String escapeText(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("]]>", "]]&gt;");
  }
}
