package dev.longshore.format.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.XmlOptions;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.input.InputBuffer;
import dev.longshore.format.input.RecordCursor;
import dev.longshore.format.input.TextSettings;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the row elements of a file and parses each separately. A parser of the whole file could
 * neither continue after a malformed row nor return its text.
 */
final class XmlRecordCursor extends RecordCursor {
  private static final ByteSearch TAG_START = new ByteSearch('<', '<', '<', '<');
  private static final ByteSearch TAG_END = new ByteSearch('>', '>', '>', '>');
  private static final ByteSearch INSIDE_TAG = new ByteSearch('>', '<', '"', '\'');
  private static final List<NonElementMarkup> NON_ELEMENT_MARKUP =
      List.of(
          new NonElementMarkup("<!--", "-->"),
          new NonElementMarkup("<![CDATA[", "]]>"),
          new NonElementMarkup("<?", "?>"));

  /** Markup in which tags are not recognized. */
  private record NonElementMarkup(byte[] start, byte[] end) {
    NonElementMarkup(String start, String end) {
      this(start.getBytes(UTF_8), end.getBytes(UTF_8));
    }
  }

  private final ElementParser parser;
  private final EnclosingElementTracker enclosingElements;
  private final byte[] rowStart;
  private final byte[] rowEnd;

  /** Markup that has no terminator in the rest of the file, so that it is searched only once. */
  private final Set<NonElementMarkup> unterminatedMarkup = new HashSet<>();

  private boolean mayNest;
  private int rowLength;

  /** Set instead of a row, if the file ends inside the element that this tag starts. */
  private @Nullable String unclosedTag;

  /** The predicate is that of {@link EnclosingElementTracker}. */
  XmlRecordCursor(Options options, Predicate<String> isColumn) {
    super(TextSettings.of(options));
    this.parser = new ElementParser(options);
    this.enclosingElements = new EnclosingElementTracker(options.get(XmlOptions.ROW_TAG), isColumn);
    this.rowStart = ("<" + options.get(XmlOptions.ROW_TAG)).getBytes(UTF_8);
    this.rowEnd = ("</" + options.get(XmlOptions.ROW_TAG)).getBytes(UTF_8);
  }

  /** Moves to the next row; false if there is none. */
  boolean nextRow() throws IOException {
    buffer.skipBytes(rowLength);
    rowLength = 0;
    if (hasRecord()) {
      enclosingElements.recordRow();
      rowLength = measureRow();
      return true;
    }
    enclosingElements.checkRowTagMatched();
    unclosedTag = enclosingElements.pollUnclosedTag().orElse(null);
    return unclosedTag != null;
  }

  /** Parses the current row. The message of the exception is a clause that gives the reason. */
  XmlElement parseRow() throws XMLStreamException, CorruptFileException {
    if (unclosedTag != null) {
      throw new XMLStreamException("the file is truncated before the end of " + unclosedTag);
    } else if (!buffer.isValidUtf8(rowLength)) {
      throw new XMLStreamException(
          "it has bytes that are invalid in the " + FormatOptions.ENCODING);
    }
    return parser.parseRow(new String(buffer.getBytes(), buffer.getPosition(), rowLength, UTF_8));
  }

  @Override
  public String getRecordText() {
    return unclosedTag == null ? buffer.getText(rowLength) : unclosedTag;
  }

  @Override
  protected void resetState() {
    unterminatedMarkup.clear();
    enclosingElements.resetState();
    unclosedTag = null;
    mayNest = true;
    rowLength = 0;
  }

  @Override
  protected void readPreamble() throws IOException {
    while (Character.isWhitespace(buffer.peekByte(0))) {
      buffer.skipBytes(1);
    }
    if (buffer.peekByte(0) != '<' && buffer.peekByte(0) != InputBuffer.EOF) {
      throw new CorruptFileException("it is not XML, which starts with <", null);
    }
  }

  @Override
  protected boolean findRecord() throws IOException {
    for (buffer.skipBytes(buffer.findByte(0, TAG_START));
        buffer.peekByte(0) != InputBuffer.EOF;
        buffer.skipBytes(buffer.findByte(0, TAG_START))) {
      if (isTag(0, rowStart)) {
        return true;
      } else if (isTag(0, rowEnd)) {
        throw new CorruptFileException(
            "line %d ends a row that was never started".formatted(getLineNumber()), null);
      }
      int skipped = skipMarkup(0);
      if (skipped < 0) {
        throw new CorruptFileException(
            "the comment, CDATA section or instruction in line %d is never closed"
                .formatted(getLineNumber()),
            null);
      } else if (skipped == 1) {
        skipped = scanEnclosingTag();
      }
      buffer.skipBytes(skipped);
    }
    return false;
  }

  @Override
  protected boolean skipRecord() throws IOException {
    buffer.skipBytes(measureRow());
    return false;
  }

  /** Returns the length of the tag or declaration at the current position, outside any row. */
  private int scanEnclosingTag() throws IOException {
    int end = findTagEnd(0);
    if (buffer.peekByte(1) != '!') {
      enclosingElements.recordTag(buffer.getText(end));
    }
    return end;
  }

  /** An unterminated row ends where the next one starts, so that the next one is still read. */
  private int measureRow() throws IOException {
    int depth = 0;
    int index = 0;
    for (; buffer.peekByte(index) != InputBuffer.EOF; index = buffer.findByte(index, TAG_START)) {
      if (isTag(index, rowStart)) {
        if (index > 0 && !mayNest) {
          return index;
        }
        index = findTagEnd(index);
        depth += buffer.peekByte(index - 2) == '/' ? 0 : 1;
      } else if (isTag(index, rowEnd)) {
        index = findTagEnd(index);
        depth--;
      } else {
        index = Math.max(index + 1, skipMarkup(index));
      }
      if (depth == 0) {
        return index;
      }
    }
    if (mayNest) {
      mayNest = false;
      return measureRow();
    }
    // This row already reports the truncation.
    enclosingElements.pollUnclosedTag();
    return index;
  }

  private boolean isTag(int index, byte[] tag) throws IOException {
    if (!buffer.matchesBytes(index, tag)) {
      return false;
    }
    int next = buffer.peekByte(index + tag.length);
    return next == '>' || next == '/' || next <= ' ';
  }

  /**
   * A quoted value may hold {@code >}, but {@code <} only in a DTD: elsewhere it ends a malformed
   * tag.
   */
  private int findTagEnd(int start) throws IOException {
    boolean isDeclaration = buffer.peekByte(start + 1) == '!';
    int quote = 0;
    for (int index = buffer.findByte(start + 1, INSIDE_TAG);
        ;
        index = buffer.findByte(index + 1, INSIDE_TAG)) {
      int found = buffer.peekByte(index);
      // An unterminated quote must not consume rows.
      boolean isQuotedInDtd = isDeclaration && quote != 0 && !isTag(index, rowStart);
      if ((found == '<' && !isQuotedInDtd) || found == InputBuffer.EOF) {
        return index;
      } else if (found == '>' && quote == 0) {
        return index + 1;
      } else if (found != '>' && (quote == 0 || quote == found)) {
        quote = quote == 0 ? found : 0;
      }
    }
  }

  /** Returns the index after the markup at {@code start}, or -1 if it is unterminated. */
  private int skipMarkup(int start) throws IOException {
    int kind = buffer.peekByte(start + 1);
    if (kind == '!' || kind == '?') {
      for (NonElementMarkup markup : NON_ELEMENT_MARKUP) {
        if (buffer.matchesBytes(start, markup.start())) {
          return unterminatedMarkup.contains(markup)
              ? -1
              : findMarkupEnd(start + markup.start().length, markup);
        }
      }
    }
    return start + 1;
  }

  private int findMarkupEnd(int from, NonElementMarkup markup) throws IOException {
    byte[] end = markup.end();
    for (int index = buffer.findByte(from, TAG_END);
        buffer.peekByte(index) != InputBuffer.EOF;
        index = buffer.findByte(index + 1, TAG_END)) {
      if (index + 1 - end.length >= from && buffer.matchesBytes(index + 1 - end.length, end)) {
        return index + 1;
      }
    }
    unterminatedMarkup.add(markup);
    return -1;
  }
}
