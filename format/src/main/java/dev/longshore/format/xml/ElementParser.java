package dev.longshore.format.xml;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.shim.SparkVersion;
import dev.longshore.format.shim.XmlInternals;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.Validator;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;

/** Parses one row. It reads no DTD and no external entity. Not thread-safe. */
final class ElementParser {
  private static final int MAX_DEPTH = 500;

  /** The factory lookup costs more than parsing a small file. */
  private static final ThreadLocal<XMLInputFactory> FACTORY =
      ThreadLocal.withInitial(ElementParser::createFactory);

  private final String attributePrefix;
  private final boolean excludesAttributes;
  private final boolean ignoresNamespaces;
  private final @Nullable Validator validator;

  ElementParser(Options options) {
    this.attributePrefix = options.get(XmlOptions.ATTRIBUTE_PREFIX);
    this.excludesAttributes = options.get(XmlOptions.EXCLUDE_ATTRIBUTE);
    this.ignoresNamespaces = options.get(XmlOptions.IGNORE_NAMESPACE);
    this.validator =
        options
            .find(XmlOptions.ROW_VALIDATION_XSD_PATH)
            .map(ElementParser::createValidator)
            .orElse(null);
  }

  XmlElement parseRow(String xml) throws XMLStreamException, CorruptFileException {
    XmlElement row;
    try {
      XMLStreamReader reader = FACTORY.get().createXMLStreamReader(new StringReader(xml));
      try {
        reader.nextTag();
        row = readElement(reader, 1);
      } finally {
        reader.close();
      }
    } catch (XMLStreamException | RuntimeException e) { // Text is parsed lazily.
      String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      throw new XMLStreamException("it is not well-formed XML (%s)".formatted(problem), e);
    }
    validateRow(xml);
    return row;
  }

  private void validateRow(String xml) throws XMLStreamException {
    try {
      if (validator != null) {
        validator.validate(new StreamSource(new StringReader(xml)));
      }
    } catch (SAXException | IOException e) {
      throw new XMLStreamException("the XSD rejects it (%s)".formatted(e.getMessage()), e);
    }
  }

  private XmlElement readElement(XMLStreamReader reader, int depth)
      throws XMLStreamException, CorruptFileException {
    if (depth > MAX_DEPTH) {
      throw new CorruptFileException(
          "a row is nested more than %d levels deep".formatted(MAX_DEPTH), null);
    }
    String tag = toQualifiedName(reader.getPrefix(), reader.getLocalName());
    List<XmlElement> attributes = readAttributes(reader);
    List<Object> content = new ArrayList<>(1);
    while (reader.next() != XMLStreamConstants.END_ELEMENT) {
      if (reader.isStartElement()) {
        content.add(readElement(reader, depth + 1));
      } else if (reader.isCharacters()) {
        content.add(reader.getText());
      }
    }
    return new XmlElement(
        tag,
        toFieldName(tag),
        attributes,
        content.size() < 2 ? content : joinAdjacentTexts(content));
  }

  private List<XmlElement> readAttributes(XMLStreamReader reader) {
    if (excludesAttributes || reader.getAttributeCount() == 0) {
      return List.of();
    }
    List<XmlElement> attributes = new ArrayList<>(reader.getAttributeCount());
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      String tag = toQualifiedName(reader.getAttributePrefix(i), reader.getAttributeLocalName(i));
      attributes.add(
          XmlElement.ofText(tag, attributePrefix + toFieldName(tag), reader.getAttributeValue(i)));
    }
    return Collections.unmodifiableList(attributes);
  }

  /** Comments split a text into several events. */
  private static List<Object> joinAdjacentTexts(List<Object> content) {
    List<Object> joined = new ArrayList<>(content.size());
    for (int start = 0, end; start < content.size(); start = end) {
      end = start + 1;
      while (end < content.size()
          && content.get(start) instanceof String
          && content.get(end) instanceof String) {
        end++;
      }
      joined.add(
          end == start + 1
              ? content.get(start)
              : content.subList(start, end).stream()
                  .map(Object::toString)
                  .collect(Collectors.joining()));
    }
    return joined;
  }

  private String toFieldName(String tag) {
    return ignoresNamespaces ? tag.substring(tag.lastIndexOf(':') + 1) : tag;
  }

  private static String toQualifiedName(@Nullable String prefix, String localName) {
    return prefix == null || prefix.isEmpty() ? localName : prefix + ":" + localName;
  }

  private static XMLInputFactory createFactory() {
    // Hadoop's Woodstox, whatever else is on the class path. The JDK's parser has lower limits.
    XMLInputFactory factory =
        ServiceLoader.load(XMLInputFactory.class, ElementParser.class.getClassLoader()).stream()
            .filter(provider -> provider.type().getSimpleName().equals("WstxInputFactory"))
            .findFirst()
            .map(ServiceLoader.Provider::get)
            .orElseGet(XMLInputFactory::newDefaultFactory);
    // A row's prefixes are usually declared outside it.
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    factory.setProperty(XMLInputFactory.IS_COALESCING, true);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    return factory;
  }

  static Validator createValidator(String path) {
    SparkVersion.CURRENT.requireSpark4(XmlOptions.ROW_VALIDATION_XSD_PATH.getKey());
    try {
      return XmlInternals.loadSchema(path).newValidator();
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw new CloudFilesException(
          ErrorCode.CF_INVALID_OPTION_VALUE,
          "Cannot use '%s' for %s: %s. Name an XSD file that every executor can read."
              .formatted(path, XmlOptions.ROW_VALIDATION_XSD_PATH, e.getMessage()),
          e);
    }
  }
}
