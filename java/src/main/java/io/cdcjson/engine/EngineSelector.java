package io.cdcjson.engine;

import static io.cdcjson.config.FormatOptions.ENGINE;
import static io.cdcjson.config.FormatOptions.SCHEMA_INCLUDE;

import io.cdcjson.config.ConfigValidator;
import io.cdcjson.config.DecoderSpec;
import io.cdcjson.config.EncoderSpec;
import io.cdcjson.config.FormatConfig;
import io.cdcjson.config.FormatOptions.Engine;
import io.cdcjson.config.ProducerSinkValidator;
import io.cdcjson.engine.flink.FlinkDecoder;
import io.cdcjson.engine.flink.FlinkEncoder;
import io.cdcjson.engine.jni.ErrorHints;
import io.cdcjson.engine.jni.NativeDecoder;
import io.cdcjson.engine.jni.NativeEncoder;
import io.cdcjson.engine.jni.RuntimeBehavior;
import io.cdcjson.engine.jni.SelfCheck;
import io.cdcjson.engine.jni.bridge.EngineUnavailableException;
import io.cdcjson.engine.jni.row.ColumnType;
import io.cdcjson.metrics.CodecMetrics;
import io.cdcjson.metrics.ThrottledLog;

import org.apache.flink.table.types.logical.RowType;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Opens a table's decoder or encoder on the engine that its options and this JVM allow. */
public final class EngineSelector {
    private static final int MAX_AUTO_COLUMNS = 128;

    private EngineSelector() {}

    /** Rejects, while the job is planned, column types that cannot be decoded. */
    public static void validateTypes(DecoderSpec spec) {
        spec.findNativeOnlyFeature()
                .ifPresent(feature -> requireNativeEngine(feature, spec.config, spec.columns));
        FlinkDecoder.validateTypes(spec);
    }

    /** Rejects, while the job is planned, column types that cannot be encoded. */
    public static void validateTypes(EncoderSpec spec) {
        if (!spec.writesAsProducer) {
            FlinkEncoder.openSerializer(spec);
            return;
        }
        String option = spec.config.findNativeOnlySinkOption().orElseThrow();
        requireNativeEngine(option, spec.config, spec.columns);
        ProducerSinkValidator.validateTypes(spec.config, spec.columns);
    }

    private static void requireNativeEngine(String feature, FormatConfig config, RowType columns) {
        ConfigValidator.require(
                config.get(ENGINE) != Engine.FLINK,
                "%s needs the native engine, but the engine is 'flink'. Set %s.",
                feature,
                config.formatOption(ENGINE, Engine.AUTO));
        Optional<String> depthError = ColumnType.checkDepth(columns);
        ConfigValidator.require(
                depthError.isEmpty(),
                "%s needs the native engine, but %s.",
                feature,
                depthError.orElse(""));
    }

    public static Decoder openDecoder(DecoderSpec spec) {
        return open(
                spec.config,
                "decodes",
                findFallbackReason(spec),
                spec.findNativeOnlyFeature(),
                (runtime, metrics) -> new NativeDecoder(spec, runtime, metrics),
                metrics -> new FlinkDecoder(spec, metrics, ErrorHints::attach));
    }

    public static Encoder openEncoder(EncoderSpec spec) {
        return open(
                spec.config,
                "encodes",
                findEngineOptionReason(spec.config).or(() -> ColumnType.checkDepth(spec.columns)),
                spec.config.findNativeOnlySinkOption().filter(option -> spec.writesAsProducer),
                (runtime, metrics) -> new NativeEncoder(spec, runtime, metrics),
                metrics -> new FlinkEncoder(spec, metrics));
    }

    /** Returns why the table gets Flink's decoder even where the library loads, if it does. */
    public static Optional<String> findFallbackReason(DecoderSpec spec) {
        String template = "the table %s; engine = native would speed it up";
        return ColumnType.checkDepth(spec.columns)
                .or(() -> findEngineOptionReason(spec.config))
                .or(() -> findAutoFallbackFeature(spec).map(text -> String.format(template, text)));
    }

    private static Optional<String> findEngineOptionReason(FormatConfig config) {
        String option = config.formatOption(ENGINE, Engine.FLINK);
        return config.get(ENGINE) == Engine.FLINK
                ? Optional.of("it was requested by " + option + " or 'cdc-json.engine'")
                : Optional.empty();
    }

    private static Optional<String> findAutoFallbackFeature(DecoderSpec spec) {
        FormatConfig config = spec.config;
        boolean partialOldImage = config.dialect.hasPartialOldImage();
        if (config.get(ENGINE) != Engine.AUTO || spec.findNativeOnlyFeature().isPresent()) {
            return Optional.empty();
        } else if (config.get(SCHEMA_INCLUDE)) {
            return Optional.of("sets " + config.formatOption(SCHEMA_INCLUDE, true));
        } else if (!spec.metadataKeys.isEmpty()) {
            return Optional.of("reads the format's metadata");
        } else if (partialOldImage && spec.hasNestedFields()) {
            return Optional.of("has nested columns");
        } else if (partialOldImage && spec.columns.getFieldCount() > MAX_AUTO_COLUMNS) {
            return Optional.of("has more than " + MAX_AUTO_COLUMNS + " columns");
        }
        return config.findIncludeOption().map(option -> "sets " + option);
    }

    private static <T> T open(
            FormatConfig config,
            String verb,
            Optional<String> fallbackReason,
            Optional<String> nativeOnlyOption,
            BiFunction<RuntimeBehavior, CodecMetrics, T> openNative,
            Function<CodecMetrics, T> openFlink) {
        String logPrefix = config.tableName + ": " + config.format + " " + verb + " with ";
        if (fallbackReason.isPresent()) {
            var metrics = CodecMetrics.forFlinkEngine(config.tableName, fallbackReason.get());
            ThrottledLog.info(logPrefix + metrics.engine());
            return openFlink.apply(metrics);
        }
        try {
            var metrics = CodecMetrics.forNativeEngine(config.tableName);
            T codec = openNative.apply(SelfCheck.loadAndVerify(config), metrics);
            ThrottledLog.info(logPrefix + metrics.engine());
            return codec;
        } catch (EngineUnavailableException e) {
            checkFallbackAllowed(config, nativeOnlyOption, e);
            var metrics = CodecMetrics.forFlinkEngine(config.tableName, e.getMessage());
            ThrottledLog.warn(logPrefix + metrics.engine());
            return openFlink.apply(metrics);
        }
    }

    private static void checkFallbackAllowed(
            FormatConfig config,
            Optional<String> nativeOnlyOption,
            EngineUnavailableException cause) {
        if (nativeOnlyOption.isPresent() || config.get(ENGINE) == Engine.NATIVE) {
            String option = nativeOnlyOption.orElse(config.formatOption(ENGINE, Engine.NATIVE));
            String message = config.tableName + ": " + option + " needs the native engine, but ";
            String auto = config.formatOption(ENGINE, Engine.AUTO);
            String advice =
                    nativeOnlyOption.isPresent()
                            ? ""
                            : " Or set " + auto + " to fall back to Flink's.";
            throw new IllegalStateException(message + cause.getMessage() + "." + advice, cause);
        }
    }
}
