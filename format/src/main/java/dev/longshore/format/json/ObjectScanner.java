package dev.longshore.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.longshore.format.input.ByteSearch;
import dev.longshore.format.value.MutableColumnVector;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for objects. It expects each name to be followed by the same one as in the previous
 * object, and compares it as raw bytes; otherwise it looks the bytes up in a hash table.
 */
final class ObjectScanner implements ValueScanner {
  private static final int PREFIX_BYTES = 2 * Long.BYTES;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  /** Chooses the scanner for a name when it first occurs. */
  @FunctionalInterface
  interface MemberResolver {
    /** Returns null if objects with this name need the general path, at least for now. */
    @Nullable ValueScanner resolveMember(String name);
  }

  /** A name as it is written, with its quotes, and the scanner for its values. */
  private static final class Member {
    private final byte[] name;
    private final int length;
    private final long firstMask;
    private final long secondMask;
    private final long firstWord;
    private final long secondWord;
    private final ValueScanner scanner;
    private Member successor = this;

    /** The number of the object in which the name last occurred. */
    private long lastOccurrence;

    Member(byte[] name, ValueScanner scanner) {
      byte[] prefix = Arrays.copyOf(name, PREFIX_BYTES);
      this.name = name;
      this.length = name.length;
      this.firstMask = getMask(length);
      this.secondMask = getMask(length - Long.BYTES);
      this.firstWord = ByteSearch.readPaddedWord(prefix, 0);
      this.secondWord = ByteSearch.readPaddedWord(prefix, Long.BYTES);
      this.scanner = scanner;
    }

    boolean matchesName(byte[] bytes, int index) {
      return (ByteSearch.readPaddedWord(bytes, index) & firstMask) == firstWord
          && (ByteSearch.readPaddedWord(bytes, index + Long.BYTES) & secondMask) == secondWord
          && (length <= PREFIX_BYTES
              || Arrays.equals(
                  name, 0, length, bytes, index, Math.min(bytes.length, index + length)));
    }
  }

  private final MemberResolver resolver;
  private final @Nullable MutableColumnVector struct;
  private final Set<String> names = new HashSet<>();

  /** Precedes the first member of an object. No valid JSON matches its name. */
  private final Member head = new Member(new byte[] {'\\'}, NONE);

  /** A hash table with linear probing, at most half full. */
  private @Nullable Member[] table = new Member[8];

  private long objectCount;

  /** {@code struct} is the vector in which to mark each object as present, if there is one. */
  ObjectScanner(MemberResolver resolver, @Nullable MutableColumnVector struct) {
    this.resolver = resolver;
    this.struct = struct;
  }

  @Override
  public int scanValue(byte[] bytes, int start, int row) {
    if (bytes[start] != '{') {
      return FALLBACK;
    } else if (struct != null) {
      struct.setLong(row, 0);
    }
    long objectNumber = ++objectCount;
    Member previous = head;
    int index = JsonLexer.skipWhitespace(bytes, start + 1);
    while (index != FALLBACK && bytes[index] != '}') {
      Member member = previous.successor;
      if (!member.matchesName(bytes, index)) {
        member = findMember(bytes, index);
        if (member == null) {
          return FALLBACK;
        }
        previous.successor = member;
      }
      index = JsonLexer.skipColon(bytes, index + member.length);
      if (index == FALLBACK || member.lastOccurrence == objectNumber) {
        return FALLBACK;
      }
      member.lastOccurrence = objectNumber;
      previous = member;
      index = JsonLexer.scanNullable(member.scanner, bytes, index, row);
      index = JsonLexer.skipSeparator(bytes, index, '}');
    }
    return index == FALLBACK ? FALLBACK : index + 1;
  }

  private @Nullable Member findMember(byte[] bytes, int start) {
    int end = JsonLexer.skipName(bytes, start);
    if (end == FALLBACK) {
      return null;
    }
    Member member = table[findSlot(bytes, start, end)];
    return member != null ? member : addMember(bytes, start, end);
  }

  /** Returns the slot of the name, or else the free slot for it. */
  private int findSlot(byte[] bytes, int start, int end) {
    long hash = 0;
    for (int index = start; index < end; index += Long.BYTES) {
      hash =
          (hash + (ByteSearch.readPaddedWord(bytes, index) & getMask(end - index)))
              * HASH_MULTIPLIER;
      hash ^= hash >>> Integer.SIZE;
    }
    for (int probe = (int) ((hash * HASH_MULTIPLIER) >>> Integer.SIZE); ; probe++) {
      int slot = probe & (table.length - 1);
      Member member = table[slot];
      if (member == null || member.matchesName(bytes, start)) {
        return slot;
      }
    }
  }

  private @Nullable Member addMember(byte[] bytes, int start, int end) {
    byte[] text = new byte[end - start];
    String name = new String(text, 0, JsonEscapes.unescapeString(bytes, start, text), UTF_8);
    // A name that is escaped in two ways could hide a duplicate.
    ValueScanner scanner = names.contains(name) ? null : resolver.resolveMember(name);
    if (scanner == null) {
      return null;
    }
    names.add(name);
    if (names.size() * 2 > table.length) {
      @Nullable Member[] members = table;
      table = new Member[members.length * 2];
      for (Member member : members) {
        if (member != null) {
          insertMember(member);
        }
      }
    }
    Member member = new Member(Arrays.copyOfRange(bytes, start, end), scanner);
    insertMember(member);
    return member;
  }

  private void insertMember(Member member) {
    byte[] padded = Arrays.copyOf(member.name, member.length + PREFIX_BYTES);
    table[findSlot(padded, 0, member.length)] = member;
  }

  /** The mask of a word's first {@code byteCount} bytes. */
  private static long getMask(int byteCount) {
    return byteCount >= Long.BYTES ? -1 : (1L << (Math.max(0, byteCount) * Byte.SIZE)) - 1;
  }
}
