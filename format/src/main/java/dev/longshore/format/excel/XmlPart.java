package dev.longshore.format.excel;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.archive.MeteredInputStream;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * One XML file of an {@code .xlsx} package, as a stream of elements. Namespaces are ignored, which
 * makes Strict and Transitional OOXML alike. Aalto resolves no DTD or external entity.
 */
final class XmlPart implements Closeable {
  /** A cell holds at most 32,767 characters. */
  static final int MAX_VALUE_LENGTH = 8 << 20;

  private static final int MAX_DEPTH = 100;
  private static final XMLInputFactory FACTORY = createFactory();

  private final String name;
  private final InputStream content;
  private final XMLStreamReader xml;
  private int depth;
  private long offset;
  private long tagOffset;

  XmlPart(String name, InputStream stored) throws IOException {
    this.name = name;
    this.content = new MeteredInputStream(stored, this::updateOffset);
    try {
      this.xml = FACTORY.createXMLStreamReader(content);
    } catch (XMLStreamException | UncheckedIOException e) {
      throw translateFailure(e);
    }
  }

  /** The number of open elements, including the current one. */
  int getDepth() {
    return depth;
  }

  /** Advances to the next element at any depth; returns false at the end of the part. */
  boolean nextElement() throws IOException {
    return nextDescendant(0);
  }

  /** Advances to the next element inside the one at {@code parentDepth}, or to the latter's end. */
  boolean nextDescendant(int parentDepth) throws IOException {
    try {
      while (depth >= parentDepth && xml.hasNext()) {
        int event = xml.next();
        if (event == START_ELEMENT) {
          tagOffset = offset;
          if (++depth > MAX_DEPTH) {
            throw createError("elements are nested more than %d deep".formatted(MAX_DEPTH));
          }
          return true;
        } else if (event == END_ELEMENT) {
          depth--;
        }
      }
      return false;
    } catch (XMLStreamException | UncheckedIOException e) {
      throw translateFailure(e);
    }
  }

  String getName() {
    return xml.getLocalName();
  }

  @Nullable String findAttribute(String localName) {
    for (int i = xml.getAttributeCount() - 1; i >= 0; i--) {
      if (xml.getAttributeLocalName(i).equals(localName)) {
        return xml.getAttributeValue(i);
      }
    }
    return null;
  }

  /** Returns an empty string for an attribute that is absent. */
  String getAttribute(String localName) {
    return Objects.requireNonNullElse(findAttribute(localName), "");
  }

  boolean isAttributeTrue(String localName) {
    return getAttribute(localName).matches("1|true");
  }

  int getIndexAttribute(String localName, int defaultValue) throws CorruptFileException {
    String text = findAttribute(localName);
    return text == null || text.isEmpty() ? defaultValue : parseIndex(text);
  }

  int parseIndex(String text) throws CorruptFileException {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException e) {
      throw createError("'%.40s' is not an index".formatted(text));
    }
  }

  /** Reads the current element, which has only text, to its end. */
  String readText() throws IOException {
    try {
      String text = "";
      StringBuilder joined = null;
      for (int event; (event = xml.next()) != END_ELEMENT; ) {
        if (event == START_ELEMENT) {
          throw createError("a value contains the element " + getName());
        } else if ((event == CHARACTERS || event == CDATA) && text.isEmpty()) {
          text = xml.getText();
        } else if (event == CHARACTERS || event == CDATA) {
          joined = (joined == null ? new StringBuilder(text) : joined).append(xml.getText());
        }
      }
      depth--;
      return joined == null ? text : joined.toString();
    } catch (XMLStreamException | UncheckedIOException e) {
      throw translateFailure(e);
    }
  }

  CorruptFileException createError(String problem) {
    return new CorruptFileException("in its part %s, %s".formatted(name, problem), null);
  }

  CorruptFileException createValueSizeError() {
    return createError("a value is longer than %d bytes".formatted(MAX_VALUE_LENGTH));
  }

  @Override
  public void close() throws IOException {
    content.close();
  }

  /** The parser buffers a whole token, so its size is limited in the input. */
  private void updateOffset(long newOffset) {
    offset = newOffset;
    if (offset - tagOffset > MAX_VALUE_LENGTH) {
      throw new UncheckedIOException(createValueSizeError());
    }
  }

  /** A failure of the input stream is already classified; the parser's own means corruption. */
  private IOException translateFailure(Exception failure) {
    if (failure.getCause() instanceof IOException cause
        && !(cause instanceof CharConversionException)) {
      return cause;
    }
    return createError(
        "the XML is malformed: " + String.valueOf(failure.getMessage()).replace('\n', ' '));
  }

  private static XMLInputFactory createFactory() {
    InputFactoryImpl factory = new InputFactoryImpl();
    // A lazy parser throws unchecked exceptions from its getters.
    factory.setProperty(InputFactoryImpl.P_LAZY_PARSING, false);
    return factory;
  }
}
