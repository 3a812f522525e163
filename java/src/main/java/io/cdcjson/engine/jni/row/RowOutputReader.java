package io.cdcjson.engine.jni.row;

import io.cdcjson.engine.jni.bridge.Abi;
import io.cdcjson.engine.jni.bridge.Lease;

import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.types.logical.LogicalType;

import java.util.BitSet;
import java.util.function.Predicate;

/** Copies rows from a native decoder's output to the heap. */
public final class RowOutputReader {
    /** Beyond these sizes of a row and of a call's output, generic rows copy their strings. */
    private static final int MAX_SHARED_ROW_BYTES = 32 << 10;

    private static final int MAX_SHARED_OUTPUT_BYTES = 1 << 20;

    private final ColumnType rowType;

    /** The ids of the nested columns whose values stay binary in a generic row. */
    private final BitSet binaryColumns = new BitSet();

    public RowOutputReader(ColumnType rowType, Predicate<LogicalType> allowsBinaryValue) {
        this.rowType = rowType;
        for (ColumnType column : rowType.listColumns()) {
            binaryColumns.set(
                    column.id, column.hasOneLayout && allowsBinaryValue.test(column.type));
        }
    }

    /** Returns the row of the lease's current event, whose kind is {@code event}. */
    public RowData read(Lease lease, int event) {
        return event == Abi.EVENT_OUTPUT ? readBinaryRow(lease) : readGenericRow(lease);
    }

    private RowData readBinaryRow(Lease lease) {
        byte[] bytes = lease.copyOutput();
        BinaryRowData row = new BinaryRowData(rowType.children.length);
        row.pointTo(MemorySegmentFactory.wrap(bytes), 0, bytes.length);
        return row;
    }

    /** A string that points into its row's bytes retains them all, null slots included. */
    private RowData readGenericRow(Lease lease) {
        boolean copiesStrings =
                lease.getLength() > MAX_SHARED_ROW_BYTES
                        || lease.getOutputByteCount() > MAX_SHARED_OUTPUT_BYTES;
        return GenericRowConverter.convert(
                rowType, binaryColumns, lease.copyOutput(), copiesStrings);
    }
}
