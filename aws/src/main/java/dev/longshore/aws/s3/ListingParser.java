package dev.longshore.aws.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.ObjectStore.ListingPage;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Parses a ListObjectsV2 response. An incomplete response is an error, never a short page. */
final class ListingParser {
  private static final XMLInputFactory XML = new InputFactoryImpl();

  private final XMLStreamReader xml;
  private final List<FileInfo> files = new ArrayList<>();
  private final List<String> commonPrefixes = new ArrayList<>();
  private boolean isEncoded;
  private boolean isTruncated;
  private String token = "";
  private String lastTime = "";
  private long lastMillis;

  private ListingParser(XMLStreamReader xml) {
    this.xml = xml;
  }

  static ListingPage parse(InputStream response) throws IOException {
    try {
      XMLStreamReader xml = XML.createXMLStreamReader(response);
      ListingPage page = new ListingParser(xml).readPage();
      xml.close();
      return page;
    } catch (XMLStreamException | IllegalArgumentException | DateTimeException e) {
      throw new IOException("the response is not a complete listing: " + e.getMessage(), e);
    }
  }

  private ListingPage readPage() throws XMLStreamException {
    xml.nextTag();
    xml.require(START_ELEMENT, null, "ListBucketResult");
    while (xml.nextTag() == START_ELEMENT) {
      switch (xml.getLocalName()) {
        case "Contents" -> readFile();
        case "CommonPrefixes" -> readCommonPrefix();
        case "EncodingType" -> isEncoded = xml.getElementText().equals("url");
        case "IsTruncated" -> isTruncated = Boolean.parseBoolean(xml.getElementText());
        case "NextContinuationToken" -> token = xml.getElementText();
        default -> skipElement();
      }
    }
    if (isTruncated && token.isEmpty()) {
      throw new XMLStreamException("IsTruncated is true but NextContinuationToken is missing");
    }
    // EncodingType may follow the keys, and some endpoints ignore the encoding parameter.
    if (isEncoded) {
      files.replaceAll(file ->
          new FileInfo(
              decodeKey(file.key()), file.size(), file.modificationTime(), file.versionTag()));
      commonPrefixes.replaceAll(ListingParser::decodeKey);
    }
    files.removeIf(file -> S3Objects.isDirectoryMarker(file.key()));
    return new ListingPage(files, commonPrefixes, isTruncated ? token : null);
  }

  private void readFile() throws XMLStreamException {
    String key = "";
    String tag = "";
    long size = -1;
    long modified = 0;
    while (xml.nextTag() == START_ELEMENT) {
      switch (xml.getLocalName()) {
        case "Key" -> key = xml.getElementText();
        case "ETag" -> tag = S3Objects.toVersionTag(xml.getElementText());
        case "Size" -> size = Long.parseLong(xml.getElementText());
        case "LastModified" -> modified = parseTime(xml.getElementText());
        default -> skipElement();
      }
    }
    if (key.isEmpty() || size < 0) {
      throw new XMLStreamException("a Contents element has no Key or Size");
    }
    files.add(new FileInfo(key, size, modified, tag));
  }

  private void readCommonPrefix() throws XMLStreamException {
    while (xml.nextTag() == START_ELEMENT) {
      xml.require(START_ELEMENT, null, "Prefix");
      commonPrefixes.add(xml.getElementText());
    }
  }

  /** Caches the last value, because adjacent keys often have the same timestamp. */
  private long parseTime(String time) {
    if (lastTime.isEmpty() || !time.equals(lastTime)) {
      lastMillis = S3Objects.toEpochMillis(Instant.parse(time));
      lastTime = time;
    }
    return lastMillis;
  }

  private void skipElement() throws XMLStreamException {
    for (int depth = 1; depth > 0; ) {
      int event = xml.next();
      if (event == START_ELEMENT) {
        depth++;
      } else if (event == END_ELEMENT) {
        depth--;
      }
    }
  }

  private static String decodeKey(String key) {
    return URLDecoder.decode(key, UTF_8);
  }
}
