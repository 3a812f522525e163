package io.cdcjson.engine.jni.bridge;

import org.apache.flink.util.function.FunctionWithException;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.regex.Pattern;

/** The methods that native code calls, because only the JVM's own result is exact. */
public final class JvmCallbacks {
    private final Pattern[] patterns;
    private final ZoneId zone;
    private final FunctionWithException<Integer, String, IOException> writerSchemas;

    /** For a plan of a JSON format. */
    public JvmCallbacks(Pattern database, Pattern table, ZoneId zone) {
        this(database, table, zone, null);
    }

    /** Each argument may be null if the plan does not use it. */
    public JvmCallbacks(
            Pattern database,
            Pattern table,
            ZoneId zone,
            FunctionWithException<Integer, String, IOException> writerSchemas) {
        this.writerSchemas = writerSchemas;
        this.patterns = new Pattern[] {database, table};
        this.zone = zone;
    }

    boolean matchesIncludePattern(int index, byte[] name) {
        return patterns[index].matcher(new String(name, StandardCharsets.UTF_8)).matches();
    }

    String formatFloat(double value, boolean singlePrecision) {
        return singlePrecision ? Float.toString((float) value) : Double.toString(value);
    }

    /** A failure ends the native call, so no error handling can take it for an invalid message. */
    byte[] fetchWriterSchema(int schemaId) throws IOException {
        return writerSchemas.apply(schemaId).getBytes(StandardCharsets.UTF_8);
    }

    /** Returns the start, the end and the UTC offset of the period around {@code epochSecond}. */
    long[] getZonePeriod(long epochSecond) {
        ZoneRules rules = zone.getRules();
        Instant instant = Instant.ofEpochSecond(epochSecond);
        ZoneOffsetTransition start = rules.previousTransition(instant.plusSeconds(1));
        ZoneOffsetTransition end = rules.nextTransition(instant);
        return new long[] {
            start == null ? Long.MIN_VALUE : start.toEpochSecond(),
            end == null ? Long.MAX_VALUE : end.toEpochSecond(),
            rules.getOffset(instant).getTotalSeconds()
        };
    }
}
