package dev.longshore.format.xml;

import dev.longshore.core.CloudFilesException;
import dev.longshore.core.ErrorCode;
import dev.longshore.core.options.Options;
import dev.longshore.core.options.XmlOptions;
import dev.longshore.core.store.FileInfo;
import dev.longshore.core.store.FileStore;
import dev.longshore.format.DecodeListener;
import dev.longshore.format.Decoder;
import dev.longshore.format.DecoderFactory;
import dev.longshore.format.Format;
import dev.longshore.format.ReadSpec;
import dev.longshore.format.SchemaInferrer;
import dev.longshore.format.SessionSettings;
import dev.longshore.format.record.ReadPlan;
import dev.longshore.format.schema.StructTypes;
import dev.longshore.format.value.ValueSettings;

/** {@code cloudFiles.format = xml}. */
public final class XmlFormat implements Format {
  @Override
  public void validateOptions(SessionSettings settings, Options options) {
    if (!options.isSet(XmlOptions.ROW_TAG)) {
      throw new CloudFilesException(
          ErrorCode.XML_ROW_TAG_MISSING,
          "Set the option %s to the name of the element that is one row."
              .formatted(XmlOptions.ROW_TAG));
    }
    // An invalid XSD file fails here, before any task runs.
    options.find(XmlOptions.ROW_VALIDATION_XSD_PATH).ifPresent(ElementParser::createValidator);
  }

  @Override
  public SchemaInferrer createInferrer(SessionSettings settings, Options options) {
    return new XmlSchemaInferrer(ValueSettings.of(settings, options), StructTypes.EMPTY);
  }

  @Override
  public DecoderFactory createDecoderFactory(SessionSettings settings, ReadSpec spec) {
    return new XmlDecoderFactory(ReadPlan.of(settings, spec));
  }

  private record XmlDecoderFactory(ReadPlan plan) implements DecoderFactory {

    /** A split cannot determine whether it starts inside a comment or another row. */
    @Override
    public boolean canSplit(FileStore store, FileInfo file) {
      return false;
    }

    @Override
    public Decoder createDecoder(DecodeListener listener) {
      return new XmlDecoder(plan, listener);
    }
  }
}
