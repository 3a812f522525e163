package io.cdcjson.engine.jni;

import static io.cdcjson.config.FormatOptions.SEMANTICS;

import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.FormatOptions;
import io.cdcjson.config.FormatOptions.Engine;
import io.cdcjson.config.FormatOptions.Semantics;
import io.cdcjson.engine.diagnosis.MessageText;
import io.cdcjson.engine.flink.FlinkAvro;
import io.cdcjson.engine.jni.bridge.EngineUnavailableException;
import io.cdcjson.metrics.ThrottledLog;

import java.io.IOException;
import java.util.Optional;

/** Explains a failure under Flink semantics, by decoding its message with producer semantics. */
public final class ErrorHints {
    private final DecoderSpec spec;
    private final FlinkAvro avro;
    private NativeDecoder producerDecoder;

    /** Has no stack trace. */
    private static final class Hint extends Exception {
        private static final long serialVersionUID = 1L;

        Hint(String text) {
            super(text, null, false, false);
        }
    }

    /** What producer semantics make of a message. */
    static final class Advice {
        private final String text;

        /** Whether the message is a valid change, which a setting would read. */
        final boolean needsSetting;

        Advice(String text, boolean needsSetting) {
            this.text = text;
            this.needsSetting = needsSetting;
        }

        void attachTo(IOException failure) {
            attachText(failure, text);
        }
    }

    /** {@code avro} is null for a JSON format. */
    ErrorHints(DecoderSpec spec, FlinkAvro avro) {
        this.avro = avro;
        this.spec = spec;
    }

    /** Adds the advice and the message's location to a failure of Flink's engine. */
    public static void attach(DecoderSpec spec, IOException failure, byte[] message) {
        // An Avro probe would call the registry again, which may be what failed.
        if (spec.config.dialect.isAvro()) {
            return;
        }
        String location = MessageText.describeOrigin(message, spec.config.dialect).trim();
        if (spec.config.get(FormatOptions.ENGINE) != Engine.FLINK) {
            ErrorHints hints = new ErrorHints(spec, null);
            try (NativeDecoder decoder = NativeDecoder.openProbe(spec, null)) {
                hints.findAdvice(message).ifPresent(advice -> advice.attachTo(failure));
                decoder.countRows(message);
            } catch (InvalidMessageException e) {
                location = e.getMessage();
            } catch (IOException | EngineUnavailableException e) {
                ThrottledLog.LOG.debug(
                        "{}: no hint without the native engine", spec.config.tableName, e);
            } finally {
                hints.close();
            }
        }
        if (!location.isEmpty()) {
            attachText(failure, location);
        }
    }

    static void attachText(IOException failure, String text) {
        failure.addSuppressed(new Hint(text));
    }

    Optional<Advice> findAdvice(byte[] message) throws IOException {
        if (spec.config.hasProducerSemantics()) {
            return Optional.empty();
        }
        if (producerDecoder == null) {
            producerDecoder =
                    NativeDecoder.openProbe(spec.withOption(SEMANTICS, Semantics.PRODUCER), avro);
        }
        String option = spec.config.formatOption(SEMANTICS, Semantics.PRODUCER);
        try {
            boolean hasRows = producerDecoder.countRows(message) > 0;
            return Optional.of(new Advice(option + " reads or skips this message.", hasRows));
        } catch (InvalidMessageException e) {
            return e.hasRemedy
                    ? Optional.of(
                            new Advice(
                                    "With " + option + " the error is: " + e.description + ".",
                                    e.needsSetting))
                    : Optional.empty();
        }
    }

    void close() {
        if (producerDecoder != null) {
            producerDecoder.close();
        }
    }
}
