package io.cdcjson.engine.jni;

import io.cdcjson.config.FormatConfig;
import io.cdcjson.engine.diagnosis.MessageInspector;
import io.cdcjson.engine.jni.bridge.Abi;
import io.cdcjson.engine.jni.bridge.Lease;
import io.cdcjson.engine.jni.row.ColumnType;

import java.io.IOException;

/** A native decoding error. It never leaves this package: users get a plain IOException. */
final class InvalidMessageException extends IOException {
    private static final long serialVersionUID = 1L;

    final transient byte[] input;
    final int errorKind;
    final int columnId;

    /** Null if the error concerns the whole message. */
    final String columnPath;

    /** The column and the cause, which are the same for many messages. */
    final String description;

    /** Whether the text names an option or a format that would read the input. */
    final boolean hasRemedy;

    /** Whether the input is valid, and only a setting is missing. */
    final boolean needsSetting;

    private final transient FormatConfig config;
    private final transient MessageInspector inspector;
    private final int offset;

    /** Takes the lease's current event. */
    InvalidMessageException(
            FormatConfig config,
            ColumnType rowType,
            Lease lease,
            byte[] input,
            String description,
            MessageInspector inspector) {
        this.inspector = inspector;
        this.config = config;
        this.input = input;
        this.description = description;
        errorKind = lease.getErrorKind();
        columnId = lease.getColumnId();
        columnPath = columnId == Abi.NO_COLUMN ? null : rowType.getColumnPath(columnId);
        hasRemedy = lease.hasErrorRemedy();
        needsSetting = lease.needsSetting();
        offset = lease.getErrorOffset();
    }

    @Override
    public String getMessage() {
        String type =
                columnPath != null && offset < input.length
                        ? inspector.describeValue(input, offset)
                        : "";
        return String.format(
                "Cannot decode a %s message of %s: %s%s.%s",
                config.format,
                config.tableName,
                description,
                offset == Abi.NO_OFFSET
                        ? ""
                        : " (at byte " + offset + " of the message" + type + ")",
                inspector.describeOrigin(input));
    }

    /** Nothing reads the stack trace, and a table may skip many messages. */
    @Override
    public Throwable fillInStackTrace() {
        return this;
    }
}
