package io.cdcjson.parity.avro;

import static io.cdcjson.parity.avro.RandomAvroSchemas.createRecord;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.parity.common.SeededRandom;
import io.cdcjson.parity.support.Table;

import org.apache.flink.avro.shaded.org.apache.avro.JsonProperties;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.Schema.Field;
import org.apache.flink.formats.avro.typeutils.AvroSchemaConverter;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Random tables, writer schemas that have evolved from them, and their messages, against Flink. */
class RandomAvroTest {
    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();

    private final class Topic {
        final SeededRandom random;
        final List<WriterSchema> writers = new ArrayList<>();
        final AvroParity parity;

        Topic(String format, String label, int index) throws Exception {
            random = new SeededRandom(format, label, index);
            RandomAvroSchemas schemas = new RandomAvroSchemas(random);
            boolean hasEnvelope = format.equals(AvroTables.DEBEZIUM);
            Schema row = schemas.generateRecord(0);
            RowType type =
                    (RowType)
                            AvroSchemaConverter.convertToDataType(row.toString()).getLogicalType();
            boolean hasSchemaOption = random.oneIn(3);
            if (!hasSchemaOption) {
                String ddl = type.asSerializableString();
                type =
                        (RowType)
                                Table.parseType(
                                        ddl.replaceFirst(" INT", " TINYINT")
                                                .replaceFirst(" INT", " SMALLINT"));
                row = AvroSchemaConverter.convertToSchema(type);
            }
            Table table = AvroTables.create(format, type, registry).keyed(random.oneIn(4));
            if (hasSchemaOption) {
                table.option(
                        "schema", hasEnvelope ? makeNullable(createEnvelope(row, List.of())) : row);
            }
            List<Schema> roots = new ArrayList<>();
            while (writers.size() < 3) {
                Schema writer = schemas.evolveRecord(row);
                if (hasEnvelope) {
                    writer =
                            createEnvelope(
                                    writer,
                                    List.of(new Field("source", schemas.generateRecord(2))));
                }
                roots.add(random.oneIn(8) ? makeNullable(writer) : writer);
                writers.add(new WriterSchema(registry, roots.get(writers.size()).toString()));
            }
            parity = new AvroParity(table, roots);
        }

        private Schema createEnvelope(Schema row, List<Field> otherFields) {
            List<Field> fields = new ArrayList<>(otherFields);
            fields.add(0, new Field("before", makeNullable(row), null, JsonProperties.NULL_VALUE));
            fields.add(1, new Field("after", makeNullable(row), null, JsonProperties.NULL_VALUE));
            Schema text = Schema.create(Schema.Type.STRING);
            boolean isReader = otherFields.isEmpty();
            fields.add(new Field("op", isReader || random.oneIn(4) ? makeNullable(text) : text));
            return createRecord(
                    "Envelope", !isReader && random.oneIn(4) ? random.shuffle(fields) : fields);
        }

        byte[] generateMessage() throws IOException {
            WriterSchema writer = random.pick(writers);
            ByteArrayOutputStream message = writer.startMessage();
            new RandomAvroValues(random, message).write(writer.schema);
            return message.toByteArray();
        }
    }

    private static Schema makeNullable(Schema type) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
    }

    @ParameterizedTest
    @ValueSource(strings = {AvroTables.DEBEZIUM, AvroTables.PLAIN})
    void whatFlinkReadsIsDecodedNativelyAndTheRestFailsAlike(String format) throws Exception {
        int tableCount = SeededRandom.scaleCount(60);
        long decodedCount = 0;
        long deferredCount = 0;
        for (int index = 0; index < tableCount; index++) {
            Topic topic = new Topic(format, "valid", index);
            for (int i = 0; i < 20; i++) {
                topic.parity.check(topic.generateMessage());
            }
            decodedCount += topic.parity.jar.metrics.getCount("messagesDecoded");
            deferredCount += topic.parity.getDeferredCount();
        }
        assertThat(decodedCount).isGreaterThan(10L * tableCount);
        // Only a map whose keys collide.
        assertThat(deferredCount).isLessThan(decodedCount / 100);
    }

    @ParameterizedTest
    @ValueSource(strings = {AvroTables.DEBEZIUM, AvroTables.PLAIN})
    void corruptedBytesGiveFlinksRowsOrFailure(String format) throws Exception {
        int tableCount = SeededRandom.scaleCount(20);
        long decodedCount = 0;
        for (int index = 0; index < tableCount; index++) {
            Topic topic = new Topic(format, "corrupted", index);
            for (int i = 0; i < 25; i++) {
                topic.parity.check(corrupt(topic.random, topic.generateMessage()));
            }
            decodedCount += topic.parity.jar.metrics.getCount("messagesDecoded");
        }
        assertThat(decodedCount).isGreaterThan(2L * tableCount);
    }

    private static byte[] corrupt(SeededRandom random, byte[] message) {
        if (random.oneIn(5)) {
            return Arrays.copyOf(message, random.nextInt(message.length + 3));
        }
        int offset = random.oneIn(20) ? 0 : random.nextBetween(3, message.length - 1);
        message[offset] ^= (byte) (1 << random.nextInt(Byte.SIZE));
        return message;
    }
}
