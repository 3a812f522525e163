package io.cdcjson.parity.decode;

import static io.cdcjson.parity.common.Producer.DEBEZIUM;
import static io.cdcjson.parity.support.Decoder.toJsonBytes;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.support.DecodeParity;
import io.cdcjson.parity.support.EngineRunner;
import io.cdcjson.parity.support.Rows;
import io.cdcjson.parity.support.Table;

import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.binary.BinaryArrayData;
import org.apache.flink.table.data.binary.BinaryMapData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Binary data is emitted only where no connector, function or sink can depend on the class. */
class RowClassTest {
    private static RowData decodeRow(DecodeParity parity, String row) {
        return parity.checkNative(toJsonBytes(DEBEZIUM.buildInsert(row))).rows.get(0);
    }

    private static Class<?> getRowClass(DecodeParity parity, String row) {
        return decodeRow(parity, row).getClass();
    }

    private static Class<?> getRowClass(UnaryOperator<Table> setUp) throws Exception {
        return getRowClass(new DecodeParity(setUp.apply(new Table(DEBEZIUM, "a INT"))), "{'a':1}");
    }

    @Test
    void plainKafkaAndFileTablesGetBinaryRows() throws Exception {
        assertThat(getRowClass(table -> table.connector("kafka"))).isEqualTo(BinaryRowData.class);
        assertThat(getRowClass(table -> table.connector("filesystem")))
                .isEqualTo(BinaryRowData.class);
        assertThat(getRowClass(table -> table.engine("native").withMetadata("source.table")))
                .isEqualTo(BinaryRowData.class);
    }

    @Test
    void allOtherTablesGetGenericRows() throws Exception {
        assertThat(getRowClass(table -> table.keyed(true))).isEqualTo(GenericRowData.class);
        assertThat(getRowClass(table -> table.connectorMetadata("offset")))
                .isEqualTo(GenericRowData.class);
        assertThat(getRowClass(table -> table.connector("pulsar"))).isEqualTo(GenericRowData.class);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "ROW<x INT>                  | {'x':1}",
                "ARRAY<INT>                  | [1]",
                "MAP<STRING, STRING>         | {'x':1}",
                "MAP<STRING, ROW<y INT>>     | {'x':{'y':1}}",
                "MAP<STRING, TIMESTAMP(3)>   | {'x':'2021-06-07 08:09:10.111'}",
                "MULTISET<STRING>            | {'x':1}"
            })
    void nextOperatorGetsFlinksClassOfNestedValue(String type, String value) throws Exception {
        byte[] message = toJsonBytes(DEBEZIUM.buildInsert("{'a':" + value + "}"));
        for (String connector : List.of("kafka", "upsert-kafka", "filesystem", "pulsar")) {
            for (String engine : List.of("auto", "native")) {
                Table table = new Table(DEBEZIUM, "a " + type).connector(connector).engine(engine);
                RowDataSerializer serializer = new RowDataSerializer(table.type);

                RowData actual = new DecodeParity(table).checkNative(message).rows.get(0);
                RowData expected =
                        EngineRunner.FLINK.openDecoder(table).decode(message).rows.get(0);

                assertThat(Rows.getField(serializer.copy(actual), table.type, 0))
                        .hasSameClassAs(Rows.getField(serializer.copy(expected), table.type, 0));
            }
        }
    }

    @Test
    void mapIsBinaryOnlyIfFlinkCopiesTheRow() throws Exception {
        assertThat(getMapClass(table -> table)).isEqualTo(BinaryMapData.class);
        assertThat(getMapClass(table -> table.keyed(true))).isEqualTo(BinaryMapData.class);
        assertThat(getMapClass(table -> table.connector("pulsar"))).isEqualTo(GenericMapData.class);
        assertThat(getMapClass(table -> table.clusterOption("pipeline.object-reuse", "true")))
                .isEqualTo(GenericMapData.class);
        assertThat(getMapClass(table -> table.clusterOption("execution.runtime-mode", "batch")))
                .isEqualTo(GenericMapData.class);
    }

    private static Class<?> getMapClass(UnaryOperator<Table> setUp) throws Exception {
        Table table = setUp.apply(new Table(DEBEZIUM, "a MAP<STRING, INT>"));
        return decodeRow(new DecodeParity(table), "{'a':{'x':1}}").getMap(0).getClass();
    }

    @Test
    void mapsAloneAllowBinaryRows() throws Exception {
        assertThat(getRowClass(table -> table.engine("native").withMetadata("source.properties")))
                .isEqualTo(BinaryRowData.class);
        assertThat(getRowClass(new DecodeParity(new Table(DEBEZIUM, "a ARRAY<INT>")), "{'a':[1]}"))
                .isEqualTo(GenericRowData.class);
    }

    @Test
    void optionAllowsAllNestedValuesToBeBinary() throws Exception {
        String columns = "r ROW<x INT>, a ARRAY<INT>, t ARRAY<TIMESTAMP(3)>, n ARRAY<INT NOT NULL>";
        String row = "{'r':{'x':1},'a':[2],'t':['2021-06-07 08:09:10.111'],'n':[3]}";
        Table table = new Table(DEBEZIUM, columns).option("decode.nested-values", "binary");

        assertThat(getRowClass(new DecodeParity(table), row)).isEqualTo(BinaryRowData.class);
        GenericRowData keyed = (GenericRowData) decodeRow(new DecodeParity(table.keyed(true)), row);
        assertThat(IntStream.range(0, 4).<Class<?>>mapToObj(i -> keyed.getField(i).getClass()))
                .containsExactly(
                        BinaryRowData.class,
                        BinaryArrayData.class,
                        GenericArrayData.class,
                        GenericArrayData.class);
    }

    @Test
    void projectionWithoutNestedColumnsGetsBinaryRows() throws Exception {
        Table table = new Table(DEBEZIUM, "a INT, b ARRAY<INT>").connector("filesystem").project(0);

        assertThat(getRowClass(new DecodeParity(table), "{'a':1,'b':[2]}"))
                .isEqualTo(BinaryRowData.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'id':1,'at':'2021-06-07 08:09:10.111222'}", "{'id':null}"})
    void unrepresentableValueSwitchesTableToGenericRows(String row) throws Exception {
        DecodeParity parity =
                new DecodeParity(new Table(DEBEZIUM, "id INT NOT NULL, `at` TIMESTAMP(3)"));

        assertThat(getRowClass(parity, "{'id':1}")).isEqualTo(BinaryRowData.class);
        assertThat(getRowClass(parity, row)).isEqualTo(GenericRowData.class);
        assertThat(getRowClass(parity, "{'id':1}")).isEqualTo(GenericRowData.class);
    }
}
