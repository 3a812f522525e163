package io.cdcjson.engine.jni.row;

import io.cdcjson.engine.jni.bridge.Abi;
import io.cdcjson.engine.jni.bridge.EngineUnavailableException;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A column or a nested field, reduced to what the native engine distinguishes. */
public final class ColumnType {
    public enum Kind {
        BOOLEAN("boolean", 1, LogicalTypeRoot.BOOLEAN),
        TINYINT("integer", 1, LogicalTypeRoot.TINYINT),
        SMALLINT("integer", 2, LogicalTypeRoot.SMALLINT),
        INT("integer", 4, LogicalTypeRoot.INTEGER, LogicalTypeRoot.INTERVAL_YEAR_MONTH),
        BIGINT("integer", 8, LogicalTypeRoot.BIGINT, LogicalTypeRoot.INTERVAL_DAY_TIME),
        FLOAT("float", 4, LogicalTypeRoot.FLOAT),
        DOUBLE("double", 8, LogicalTypeRoot.DOUBLE),
        DECIMAL("decimal", 8, LogicalTypeRoot.DECIMAL),
        STRING("string", 8, LogicalTypeRoot.CHAR, LogicalTypeRoot.VARCHAR),
        BYTES("bytes", 8, LogicalTypeRoot.BINARY, LogicalTypeRoot.VARBINARY),
        DATE("date", 4, LogicalTypeRoot.DATE),
        TIME("time", 4, LogicalTypeRoot.TIME_WITHOUT_TIME_ZONE),
        TIMESTAMP("timestamp", 8, LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE),
        TIMESTAMP_LTZ("timestamp", 8, LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE),
        ARRAY("array", 8, LogicalTypeRoot.ARRAY),
        MAP("map", 8, LogicalTypeRoot.MAP, LogicalTypeRoot.MULTISET),
        ROW("row", 8, LogicalTypeRoot.ROW);

        /** The type's name in the native plan. */
        public final String planName;

        /** The size of an element in a binary array. */
        public final int elementBytes;

        private final LogicalTypeRoot[] typeRoots;

        Kind(String planName, int elementBytes, LogicalTypeRoot... typeRoots) {
            this.planName = planName;
            this.elementBytes = elementBytes;
            this.typeRoots = typeRoots;
        }

        static Kind of(LogicalType type) {
            for (Kind kind : values()) {
                if (type.isAnyOf(kind.typeRoots)) {
                    return kind;
                }
            }
            throw new EngineUnavailableException("the native engine does not support " + type);
        }
    }

    public final LogicalType type;
    public final Kind kind;
    public final String name;

    /** The number by which native events refer to it. */
    public final int id;

    public final int precision;
    public final int scale;

    /** A row's fields, an array's element, or a map's value. */
    public final ColumnType[] children;

    /** Whether a nested value has the same bytes in the non-compact layout as in Flink's. */
    final boolean hasOneLayout;

    /** Has the class of a generic array of this type. */
    final Object[] emptyArray;

    final RowData.FieldGetter fieldGetter;
    final ArrayData.ElementGetter elementGetter;
    private final ColumnType parent;
    private final List<ColumnType> columnsById;

    private ColumnType(LogicalType type, String name, int index, ColumnType parent) {
        this.type = type;
        this.kind = Kind.of(type);
        this.name = name;
        this.parent = parent;
        this.columnsById = parent == null ? new ArrayList<>() : parent.columnsById;
        this.id = columnsById.size();
        columnsById.add(this);
        boolean hasPrecision =
                kind == Kind.DECIMAL
                        || type.isAnyOf(LogicalTypeFamily.TIME, LogicalTypeFamily.TIMESTAMP);
        this.precision = hasPrecision ? LogicalTypeChecks.getPrecision(type) : 0;
        this.scale = kind == Kind.DECIMAL ? LogicalTypeChecks.getScale(type) : 0;
        // A nullable copy of the type would make the getters check for null, but copying a ROW
        // type takes quadratic time.
        this.fieldGetter = RowData.createFieldGetter(type, index);
        this.emptyArray =
                (Object[]) Array.newInstance(LogicalTypeUtils.toInternalConversionClass(type), 0);
        this.elementGetter = ArrayData.createElementGetter(type);
        List<LogicalType> childTypes = type.getChildren();
        if (kind == Kind.MAP) {
            // A MULTISET has only its keys for children, and counts for values.
            childTypes = List.of(childTypes.size() == 2 ? childTypes.get(1) : new IntType());
        }
        List<String> names = kind == Kind.ROW ? ((RowType) type).getFieldNames() : List.of("");
        this.children = new ColumnType[childTypes.size()];
        for (int i = 0; i < children.length; i++) {
            children[i] = new ColumnType(childTypes.get(i), names.get(i), i, this);
        }
        this.hasOneLayout = Stream.of(children).allMatch(this::isStoredAsByFlink);
    }

    /**
     * The non-compact layout keeps what Flink's writer drops: the microseconds of a TIMESTAMP(3), a
     * null in a NOT NULL field, and the bits of a NaN in an array or a map.
     */
    private boolean isStoredAsByFlink(ColumnType child) {
        return child.hasOneLayout
                && child.type.isNullable()
                && !(child.type.is(LogicalTypeFamily.TIMESTAMP)
                        && TimestampData.isCompact(child.precision))
                && !(child.type.is(LogicalTypeFamily.APPROXIMATE_NUMERIC) && kind != Kind.ROW);
    }

    public static ColumnType of(RowType row) {
        return new ColumnType(row, "", 0, null);
    }

    /** Returns an error text if {@code row} nests deeper than the native engine's limit. */
    public static Optional<String> checkDepth(RowType row) {
        int depth = getDepth(row);
        String text = "the row type nests %d levels deep, and the native engine's limit is %d";
        return depth <= Abi.MAX_TYPE_DEPTH
                ? Optional.empty()
                : Optional.of(String.format(text, depth, Abi.MAX_TYPE_DEPTH));
    }

    private static int getDepth(LogicalType type) {
        return type.getChildren().stream().mapToInt(child -> 1 + getDepth(child)).max().orElse(0);
    }

    /** Returns this row and all types within it, indexed by {@link #id}. */
    List<ColumnType> listColumns() {
        return columnsById;
    }

    /** Returns the path alone, as in {@code items[].price}. */
    public String getColumnPath(int columnId) {
        return columnsById.get(columnId).getPath("[]");
    }

    /** Returns the path and type, as in {@code `items[].price` (DECIMAL(12, 2))}. */
    public String describeColumn(int columnId) {
        ColumnType column = columnsById.get(columnId);
        return "`" + column.getPath("[]") + "` (" + column.type.asSummaryString() + ")";
    }

    /**
     * Returns the names from the row down, with {@code elementSuffix} for an element or a value.
     */
    public String getPath(String elementSuffix) {
        if (parent.parent == null) {
            return name;
        }
        return parent.getPath(elementSuffix)
                + (parent.kind == Kind.ROW ? "." + name : elementSuffix);
    }
}
