package io.cdcjson;

import org.apache.flink.table.data.RowData;

/** Receives the rows of a batch, in order. */
@FunctionalInterface
public interface RowConsumer {
    /** Takes a row, which it may keep, and the index in the batch of the message that gave it. */
    void accept(int messageIndex, RowData row);
}
