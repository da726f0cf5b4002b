package dev.longshore.format.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.core.options.FormatOptions;
import dev.longshore.format.CorruptFileException;
import dev.longshore.format.FileInput;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Buffers the content of a file as UTF-8, from the start of the current record. Indexes are
 * relative to that start, and reading past the buffered bytes refills the buffer, up to {@code
 * maxRecordSize}. One instance is reused for many files.
 */
public final class InputBuffer {
  /** What {@link #peekByte} returns past the end of the file. */
  public static final int EOF = -1;

  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
  private static final int INITIAL_CAPACITY = 16 << 10;
  private static final int DEFAULT_CAPACITY = 128 << 10;

  /** Capacity for the bytes that follow a record of the maximum size. */
  private static final int LOOKAHEAD_BYTES = 1024;

  /** Bytes after the capacity, so that whole words can be read up to the end of the content. */
  private static final int PADDING_BYTES = 16;

  private final TextSettings settings;

  private InputStream stream = InputStream.nullInputStream();
  private byte[] bytes = new byte[INITIAL_CAPACITY + PADDING_BYTES];
  private long bytesOffset;
  private int position;
  private int limit;
  private int validEnd;
  private int refillCount;
  private boolean isAtEof = true;
  private Charset charset = UTF_8;

  public InputBuffer(TextSettings settings) {
    this.settings = settings;
  }

  /** Positions the buffer at the start of a file. A byte-order mark overrides {@code encoding}. */
  public void openFile(FileInput file) throws IOException {
    BOMInputStream content = TextContent.detectByteOrderMark(file.openContent());
    charset =
        content.hasBOM() ? Charset.forName(content.getBOMCharsetName()) : settings.getCharset();
    resetBuffer(isTranscoded() ? TextContent.transcodeToUtf8(content, charset) : content, 0);
    TextContent.checkNotArchive(bytes, limit);
    if (peekByte(0) == 0 || peekByte(0) >= 0xFE || peekByte(1) == 0) {
      throw createEncodingError("it starts like binary data, or UTF-16 with no byte-order mark");
    }
    skipBytes(getByteOrderMarkLength());
  }

  /** Whether the file is not UTF-8, so that offsets differ from those of its stored bytes. */
  boolean isTranscoded() {
    return !charset.equals(UTF_8);
  }

  /** Positions the buffer at {@code offset} in a file that is stored as uncompressed UTF-8. */
  void openFileAt(FileInput file, long offset) throws IOException {
    resetBuffer(file.openAt(offset), offset);
  }

  /** Returns to an earlier offset, reopening the file if it is no longer buffered. */
  public void rewindTo(FileInput file, long offset) throws IOException {
    if (offset < bytesOffset) {
      openFile(file);
      while (offset > bytesOffset + limit) {
        position = limit;
        if (!refillBuffer()) {
          throw new EOFException(file.location() + " became shorter while it was read");
        }
      }
    }
    position = (int) (offset - bytesOffset);
    validEnd = position;
  }

  /** Returns the offset of the current record in the file's UTF-8 content. */
  public long getOffset() {
    return bytesOffset + position;
  }

  /**
   * Returns the array in which the record starts at {@link #getPosition}. A refill changes both.
   * The buffered bytes are followed by a zero byte as a sentinel, and 15 more that may be read.
   */
  public byte[] getBytes() {
    return bytes;
  }

  public int getPosition() {
    return position;
  }

  /** Returns the number of buffered bytes from the position on. */
  public int getAvailable() {
    return limit - position;
  }

  /** Returns a count that changes with every refill. */
  public int getRefillCount() {
    return refillCount;
  }

  /** Returns the byte at {@code index}, from 0 to 255, or {@link #EOF}. */
  public int peekByte(int index) throws IOException {
    return index < limit - position || fillThrough(index) ? bytes[position + index] & 0xFF : EOF;
  }

  /** Whether {@code expected} is not empty and occurs at {@code index}. */
  public boolean matchesBytes(int index, byte[] expected) throws IOException {
    for (int i = 0; i < expected.length; i++) {
      if (peekByte(index + i) != (expected[i] & 0xFF)) {
        return false;
      }
    }
    return expected.length > 0;
  }

  /** Returns the index of the first match from {@code index}, or else of the end of the file. */
  public int findByte(int index, ByteSearch search) throws IOException {
    int found = index;
    do {
      found = search.findFirst(bytes, position + found, limit) - position;
    } while (found == getAvailable() && refillBuffer());
    return found;
  }

  /** Like {@link #findByte}, but stops at {@code end} or soon after {@code maxRecordSize}. */
  public int findByteBefore(int index, int end, ByteSearch search) throws IOException {
    int found = index;
    do {
      int searchEnd = position + Math.min(end, getAvailable());
      found = search.findFirst(bytes, position + found, searchEnd) - position;
    } while (found == getAvailable()
        && found < end
        && found <= settings.maxRecordBytes()
        && refillBuffer());
    return found;
  }

  public int getMaxRecordBytes() {
    return settings.maxRecordBytes();
  }

  public int getByteOrderMarkLength() throws IOException {
    return matchesBytes(0, BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  }

  /** Advances the position over {@code length} buffered bytes. */
  public void skipBytes(int length) throws CorruptFileException {
    if (length > settings.maxRecordBytes()) {
      throw createRecordTooLargeError();
    }
    position += length;
  }

  /** Whether the next {@code length} bytes are valid UTF-8. */
  public boolean isValidUtf8(int length) {
    if (position + length > validEnd) {
      validEnd = Utf8Validator.findValidEnd(bytes, Math.max(validEnd, position), limit);
    }
    return position + length <= validEnd;
  }

  /** Returns the next {@code length} bytes as text, with invalid ones escaped like {@code \xE9}. */
  public String getText(int length) {
    return Utf8Validator.decodeWithEscapes(bytes, position, position + length);
  }

  /** Refills the buffer early, so that a record of about {@code expectedLength} is all in it. */
  public void ensureAvailable(int expectedLength) throws IOException {
    long minAvailable = Math.max(getCapacity() / 16, 2L * expectedLength);
    if (getAvailable() < Math.min(minAvailable, settings.maxRecordBytes())) {
      refillBuffer();
    }
  }

  /** Reads more of the file, which moves the buffered bytes; returns false at its end. */
  public boolean refillBuffer() throws IOException {
    if (isAtEof) {
      return false;
    }
    int retainedLength = getAvailable();
    int maxCapacity = settings.maxRecordBytes() + LOOKAHEAD_BYTES;
    if (retainedLength >= maxCapacity) {
      throw createRecordTooLargeError();
    }
    boolean grows = getCapacity() < DEFAULT_CAPACITY || retainedLength > getCapacity() / 2;
    long doubled = Math.max(DEFAULT_CAPACITY, 2L * getCapacity());
    int capacity = doubled >= maxCapacity - LOOKAHEAD_BYTES ? maxCapacity : (int) doubled;
    byte[] target = grows && capacity > getCapacity() ? new byte[capacity + PADDING_BYTES] : bytes;
    System.arraycopy(bytes, position, target, 0, retainedLength);
    bytes = target;
    bytesOffset += position;
    validEnd = Math.max(0, validEnd - position);
    position = 0;
    limit = retainedLength;
    fillBuffer();
    return true;
  }

  public CorruptFileException createEncodingError(String evidence) {
    return new CorruptFileException(
        "it is not %s text (%s). Set the option %s to the file's encoding, such as windows-1252"
                .formatted(charset, evidence, FormatOptions.ENCODING)
            + " or UTF-16LE",
        null);
  }

  public CorruptFileException createRecordTooLargeError() {
    return new CorruptFileException(
        ("the record at byte %d is larger than %d bytes. Check it for a quote or bracket that is"
                + " never closed, or raise the option %s")
            .formatted(getOffset(), settings.maxRecordBytes(), FormatOptions.MAX_RECORD_SIZE),
        null);
  }

  private boolean fillThrough(int index) throws IOException {
    while (index >= getAvailable()) {
      if (!refillBuffer()) {
        return false;
      }
    }
    return true;
  }

  private void resetBuffer(InputStream source, long offset) throws IOException {
    stream = source;
    bytesOffset = offset;
    position = 0;
    limit = 0;
    validEnd = 0;
    if (getCapacity() > DEFAULT_CAPACITY) {
      bytes = new byte[DEFAULT_CAPACITY + PADDING_BYTES];
    }
    fillBuffer();
  }

  private void fillBuffer() throws IOException {
    refillCount++;
    try {
      limit += stream.readNBytes(bytes, limit, getCapacity() - limit);
    } catch (CharacterCodingException e) {
      throw createEncodingError("some bytes are invalid");
    }
    bytes[limit] = 0;
    isAtEof = limit < getCapacity();
  }

  private int getCapacity() {
    return bytes.length - PADDING_BYTES;
  }
}
