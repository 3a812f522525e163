package io.cdcjson.parity.plain;

import static io.cdcjson.parity.support.Decoder.toJsonBytes;

import static org.assertj.core.api.Assertions.assertThat;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.cdcjson.parity.common.LogCapture;
import io.cdcjson.parity.common.SeededRandom;
import io.cdcjson.parity.generate.Literals;
import io.cdcjson.parity.generate.MessageGenerator;
import io.cdcjson.parity.generate.RandomSchemas;
import io.cdcjson.parity.generate.RandomTables;
import io.cdcjson.parity.generate.RowRepresentation;
import io.cdcjson.parity.generate.ValueGenerator;
import io.cdcjson.parity.support.DecodeParity;
import io.cdcjson.parity.support.Difference;
import io.cdcjson.parity.support.EncodeParity;
import io.cdcjson.parity.support.EngineRunner;
import io.cdcjson.parity.support.SplitReader;
import io.cdcjson.parity.support.Table;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The format json-native against Flink's json, with each of its parsers. */
class PlainParityTest {
    private static final String STREAMING = "decode.json-parser.enabled";

    private static Table createSource(SeededRandom random, RowType type, boolean streaming) {
        return RandomTables.createSource(random, null, type).option(STREAMING, streaming);
    }

    private static void checkUnlessEndless(DecodeParity parity, Table table, byte[] message) {
        if (!EndlessLoopDetector.isEndless(table, message)) {
            parity.check(message);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsWellFormedRowsNatively(boolean streaming) throws Exception {
        for (SeededRandom random : SeededRandom.createSeries(80, "rows " + streaming, null)) {
            Table table = createSource(random, RandomSchemas.generate(random), streaming);
            MessageGenerator generator = new MessageGenerator(random, table, false);
            DecodeParity parity =
                    new DecodeParity(
                            random.oneIn(4) ? RandomTables.projectRandomly(random, table) : table);
            for (int i = 0; i < 50; i++) {
                parity.checkNative(generator.nextWellFormed());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void mutatedAndCorruptedRowsMatchFlink(boolean streaming) throws Exception {
        long nativeCount = 0;
        long deferredCount = 0;
        for (SeededRandom random : SeededRandom.createSeries(80, "invalid " + streaming, null)) {
            RowType type = RandomSchemas.generate(random, random.nextBetween(1, 6));
            Table table = createSource(random, type, streaming);
            DecodeParity parity = new DecodeParity(table);
            MessageGenerator generator = new MessageGenerator(random, table, false);
            for (int i = 0; i < 40; i++) {
                checkUnlessEndless(parity, table, generator.nextMutated());
                checkUnlessEndless(parity, table, generator.nextCorrupted());
            }
            nativeCount += parity.jar.metrics.getCount("messagesDecoded");
            deferredCount += parity.jar.metrics.getCount("deferred");
        }
        assertThat(nativeCount).isGreaterThan(deferredCount / 2);
    }

    @ParameterizedTest
    @CsvSource({"true, true", "true, false", "false, true", "false, false"})
    void convertsEachLiteralAsFlinkDoes(boolean streaming, boolean lenient) throws Exception {
        List<String> types = new ArrayList<>(RandomSchemas.SCALARS);
        types.addAll(List.of("INT NOT NULL", "ARRAY<STRING>", "MAP<STRING, INT>", "ROW<a INT>"));
        for (String type : types) {
            // A DECIMAL beside the column changes how Flink reads numbers.
            for (String otherType : List.of("INT", "DECIMAL(3, 1)")) {
                Table table = Table.createPlain("v " + type + ", other " + otherType);
                DecodeParity parity =
                        new DecodeParity(table.lenient(lenient).option(STREAMING, streaming));
                for (String literal : Literals.SUPPORTED) {
                    checkUnlessEndless(
                            parity, table, ("{\"v\":" + literal + ",\"other\":1}").getBytes(UTF_8));
                }
                assertThat(parity.jar.metrics.getCount("messagesDecoded")).as(type).isPositive();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "STRING | 1.50 | +I('1.50') | +I('1.5')",
                "DOUBLE | -0 | +I(-0.0) | +I(0.0)",
                "FLOAT | 1.00000005960464478 | +I(1.0000001) | +I(1.0)",
                "DECIMAL(3, 1) | ' 1.5' | +I(1.5) | +I(null)"
            })
    void eachParserHasItsOwnCoercions(String type, String value, String streamed, String fromTree)
            throws Exception {
        Table table = Table.createPlain("v " + type).lenient(true);
        String message = "{'v':" + value + "}";

        assertThat(new DecodeParity(table).decodeToString(message)).startsWith(streamed);
        assertThat(new DecodeParity(table.option(STREAMING, false)).decodeToString(message))
                .startsWith(fromTree);
    }

    @ParameterizedTest
    @CsvSource({
        "true, ignore-parse-errors=true",
        "true, ignore-parse-errors=false",
        "true, fail-on-missing-field=true",
        "false, ignore-parse-errors=true",
        "false, ignore-parse-errors=false",
        "false, fail-on-missing-field=true"
    })
    void unusualMessagesMatchFlink(boolean streaming, String option) throws Exception {
        Table table = Table.createPlain("a INT, m MAP<STRING, INT>, r ROW<x INT, y BYTES>");
        DecodeParity parity = new DecodeParity(table.options(option).option(STREAMING, streaming));
        String row = "{'a':1,'m':{'k':2},'r':{'x':3,'y':'AQ\\u003d\\u003d'}}";
        parity.checkNative(toJsonBytes(row));
        parity.check(null);
        for (String message :
                List.of(
                        "",
                        " ",
                        "null",
                        "7",
                        "{}",
                        "[]",
                        "[null]",
                        "[[]]",
                        "[" + row + "," + row + "]",
                        "[" + row + ",1," + row + "]",
                        "[" + row + ",{'a':'x'},{'a':",
                        "[" + row + ",{'a':'x'}," + row + "]",
                        "{'a':1,'a':2,'m':null,'r':{'x':1,'y':null}}",
                        "{'a':1,'m':null,'r':null,'a':2}",
                        "{'a':1,'m':{'k':'x','k':2},'r':null}",
                        "{'a':1,'m':5,'r':null}",
                        "{'a':1,'m':null,'r':{'x':1}}",
                        "{'a':1,'m':null,'r':{'x':1,'x':2}}",
                        "{'r':{'y':'A Q==','x':1},'a':1,'m':null}",
                        "{'a':{'m':{'k':1}},'m':null,'r':null}")) {
            checkUnlessEndless(parity, table, toJsonBytes(message));
        }
    }

    @Test
    void readsAnArrayOfRowsNativelyWhereFlinkReadsIt() throws Exception {
        DecodeParity parity = new DecodeParity(Table.createPlain("a INT"));

        String message = "[{'a':1}, {'a':2}]";

        // Flink rejects an array before 2.1.
        if (parity.check(toJsonBytes(message)).failure == null) {
            parity.assertDecodes(message, "+I(1) +I(2)");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void readsFilesAsFlinkDoes(boolean streaming, @TempDir Path directory) throws Exception {
        LogCapture.clear();
        for (SeededRandom random : SeededRandom.createSeries(20, "files " + streaming, null)) {
            Table table =
                    createSource(random, RandomSchemas.generate(random, 4), streaming).keyed(false);
            MessageGenerator generator = new MessageGenerator(random, table, true);
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            for (int i = 0; i < 250; i++) {
                byte[] line =
                        random.oneIn(100) ? generator.nextMutated() : generator.nextWellFormed();
                if (!random.oneIn(50) && !EndlessLoopDetector.isEndless(table, line)) {
                    lines.write(line);
                }
                lines.write((random.oneIn(5) ? "\r\n" : "\n").getBytes(UTF_8));
            }
            var split =
                    SplitReader.createWholeFileSplit(
                            Files.write(directory.resolve("part"), lines.toByteArray()));

            Difference.assertSame(
                    "Files",
                    EngineRunner.FLINK.createSplitReader(table).read(split).toString(),
                    EngineRunner.JAR.createSplitReader(table).read(split).toString(),
                    table::toString);
        }
        assertThat(LogCapture.sumReaderCounter("messagesDecoded"))
                .isGreaterThan(SeededRandom.scaleCount(1000));
    }

    /** A key format gets rows of every kind. */
    @Test
    void writesRowsOfEveryKindNatively() throws Exception {
        for (SeededRandom random : SeededRandom.createSeries(60, "encode", null)) {
            Table table = RandomTables.createSink(random, null);
            EncodeParity parity = new EncodeParity(table);
            ValueGenerator values =
                    new ValueGenerator(random)
                            .excessDigits(random.oneIn(3))
                            .nullKeys(random.oneIn(3));
            for (int i = 0; i < 40; i++) {
                RowData row =
                        values.nullOneIn(random.pick(List.of(1, 2, 7, 1000))).nextRow(table.type);
                row.setRowKind(random.pick(List.of(RowKind.values())));
                parity.checkNative(RowRepresentation.convertRandomly(row, table.type, random));
            }
        }
    }
}
