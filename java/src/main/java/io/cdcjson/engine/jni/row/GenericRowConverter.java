package io.cdcjson.engine.jni.row;

import static io.cdcjson.engine.jni.row.LittleEndian.getInt;
import static io.cdcjson.engine.jni.row.LittleEndian.getLong;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.data.binary.BinaryMapData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.binary.BinarySection;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.types.RowKind;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/** Converts a row in the non-compact layout to the objects that Flink's decoder creates. */
final class GenericRowConverter {
    private final BitSet binaryColumns;
    private final byte[] bytes;
    private final MemorySegment[] segments;
    private final boolean copiesStrings;

    private GenericRowConverter(BitSet binaryColumns, byte[] bytes, boolean copiesStrings) {
        this.binaryColumns = binaryColumns;
        this.bytes = bytes;
        this.copiesStrings = copiesStrings;
        segments = new MemorySegment[] {MemorySegmentFactory.wrap(bytes)};
    }

    /**
     * The values of {@code binaryColumns} point into {@code bytes}, and so do strings unless it
     * {@code copiesStrings}.
     */
    static GenericRowData convert(
            ColumnType type, BitSet binaryColumns, byte[] bytes, boolean copiesStrings) {
        return new GenericRowConverter(binaryColumns, bytes, copiesStrings).readRow(type, 0);
    }

    private GenericRowData readRow(ColumnType type, int base) {
        ColumnType[] fields = type.children;
        GenericRowData row = new GenericRowData(RowKind.fromByteValue(bytes[base]), fields.length);
        int slots = base + BinaryRowData.calculateBitSetWidthInBytes(fields.length);
        for (int i = 0; i < fields.length; i++) {
            if (!isBitSet(base + 1, i)) {
                row.setField(i, readValue(fields[i], base, slots + 8 * i));
            }
        }
        return row;
    }

    private boolean isBitSet(int offset, int index) {
        return (bytes[offset + (index >> 3)] >> (index & 7) & 1) != 0;
    }

    private Object[] readElements(ColumnType element, int base) {
        int count = getInt(bytes, base);
        Object[] values = Arrays.copyOf(element.emptyArray, count);
        int slots = base + BinaryArrayData.calculateHeaderInBytes(count);
        for (int i = 0; i < count; i++) {
            if (!isBitSet(base + 4, i)) {
                values[i] = readValue(element, base, slots + element.kind.elementBytes * i);
            }
        }
        return values;
    }

    private GenericMapData readMap(ColumnType value, int base) {
        int keys = base + 4;
        Object[] values = readElements(value, keys + getInt(bytes, base));
        int slots = keys + BinaryArrayData.calculateHeaderInBytes(values.length);
        Map<Object, Object> map = new HashMap<>();
        for (int i = 0; i < values.length; i++) {
            map.put(readString(keys, slots + 8 * i), values[i]);
        }
        return new GenericMapData(map);
    }

    /** Whether a string is short enough for its slot is unpredictable, so this does not branch. */
    private StringData readString(int base, int slot) {
        long bits = getLong(bytes, slot);
        int inlineMask = (int) (bits >> 63);
        int offset = slot & inlineMask | base + (int) (bits >> 32) & ~inlineMask;
        int length = (int) (bits >> 56) & 7 & inlineMask | (int) bits & ~inlineMask;
        return copiesStrings
                ? StringData.fromString(new String(bytes, offset, length, UTF_8))
                : BinaryStringData.fromAddress(segments, offset, length);
    }

    private Object readValue(ColumnType type, int base, int slot) {
        switch (type.kind) {
            case BOOLEAN:
                return bytes[slot] != 0;
            case TINYINT:
                return bytes[slot];
            case SMALLINT:
                return segments[0].getShort(slot);
            case INT:
            case DATE:
            case TIME:
                return getInt(bytes, slot);
            case BIGINT:
                return getLong(bytes, slot);
            case FLOAT:
                return Float.intBitsToFloat(getInt(bytes, slot));
            case DOUBLE:
                return Double.longBitsToDouble(getLong(bytes, slot));
            case STRING:
                return readString(base, slot);
            case BYTES:
                return BinarySegmentUtils.readBinary(segments, base, slot, getLong(bytes, slot));
            case DECIMAL:
                return DecimalData.isCompact(type.precision)
                        ? DecimalData.fromUnscaledLong(
                                getLong(bytes, slot), type.precision, type.scale)
                        : BinarySegmentUtils.readDecimalData(
                                segments, base, getLong(bytes, slot), type.precision, type.scale);
            case ARRAY:
            case MAP:
            case ROW:
                return binaryColumns.get(type.id)
                        ? readBinaryContainer(type, getDataOffset(base, slot), getInt(bytes, slot))
                        : readContainer(type, getDataOffset(base, slot));
            case TIMESTAMP:
            case TIMESTAMP_LTZ:
                return TimestampData.fromEpochMillis(
                        getLong(bytes, getDataOffset(base, slot)), getInt(bytes, slot));
        }
        throw new AssertionError(type.kind);
    }

    private Object readContainer(ColumnType type, int base) {
        if (type.kind == ColumnType.Kind.ROW) {
            return readRow(type, base);
        }
        return type.kind == ColumnType.Kind.MAP
                ? readMap(type.children[0], base)
                : new GenericArrayData(readElements(type.children[0], base));
    }

    /**
     * Flink would copy a {@code NestedRowData} field by field, so a ROW is a {@code BinaryRowData}.
     */
    private BinarySection readBinaryContainer(ColumnType type, int offset, int length) {
        BinarySection container =
                type.kind == ColumnType.Kind.ROW
                        ? new BinaryRowData(type.children.length)
                        : type.kind == ColumnType.Kind.MAP
                                ? new BinaryMapData()
                                : new BinaryArrayData();
        container.pointTo(segments, offset, length);
        return container;
    }

    private int getDataOffset(int base, int slot) {
        return base + getInt(bytes, slot + 4);
    }
}
