package io.cdcjson.parity.avro;

import io.cdcjson.parity.common.SeededRandom;

import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.io.BinaryEncoder;
import org.apache.flink.avro.shaded.org.apache.avro.io.EncoderFactory;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;

/** Writes random values of a schema, with every layout of blocks that Avro allows. */
final class RandomAvroValues {
    private static final List<String> TEXTS =
            List.of(
                    "",
                    "a",
                    "seven b",
                    "eight by",
                    "größe",
                    "東京 👍",
                    "\0\n\"",
                    "x".repeat(63),
                    "é".repeat(32));

    private final SeededRandom random;
    private final BinaryEncoder out;

    RandomAvroValues(SeededRandom random, ByteArrayOutputStream bytes) {
        this.random = random;
        this.out = EncoderFactory.get().directBinaryEncoder(bytes, null);
    }

    void write(Schema type) throws IOException {
        long number = random.nextLong() >> random.nextInt(Long.SIZE);
        switch (type.getType()) {
            case UNION:
                int index = random.nextInt(type.getTypes().size());
                boolean avoidsNull = type.getTypes().get(index).isNullable() && !random.oneIn(3);
                index = avoidsNull ? (index + 1) % type.getTypes().size() : index;
                out.writeIndex(index);
                write(type.getTypes().get(index));
                break;
            case RECORD:
                for (Schema.Field field : type.getFields()) {
                    if (field.name().equals("op")) {
                        writeOperation(field.schema());
                    } else {
                        write(field.schema());
                    }
                }
                break;
            case ARRAY:
            case MAP:
                writeBlocks(type);
                break;
            case ENUM:
                out.writeEnum(random.nextInt(type.getEnumSymbols().size()));
                break;
            case FIXED:
                for (int i = type.getFixedSize() - 1; i >= 0; i--) {
                    out.writeFixed(new byte[] {(byte) (number >> Math.min(63, 32 + 8 * i))});
                }
                break;
            case BYTES:
                // Valid UTF-8 too, since a reader may take it as a string.
                out.writeBytes(random.nextBoolean() ? toAscii(number) : toAscii(number >> 56));
                break;
            case STRING:
                out.writeString(random.pick(TEXTS) + random.nextInt(10));
                break;
            case BOOLEAN:
                out.writeBoolean(number < 0);
                break;
            case INT:
                out.writeInt((int) number);
                break;
            case LONG:
                out.writeLong(number);
                break;
            case FLOAT:
                out.writeFloat(Float.intBitsToFloat((int) number));
                break;
            case DOUBLE:
                out.writeDouble(Double.longBitsToDouble(number));
                break;
            default:
                out.writeNull();
        }
    }

    private static byte[] toAscii(long number) {
        return BigInteger.valueOf(number & 0x7F7F_7F7F_7F7F_7F7FL).toByteArray();
    }

    private void writeOperation(Schema type) throws IOException {
        if (type.isUnion()) {
            out.writeIndex(type.getIndexNamed("string"));
        }
        out.writeString(random.oneIn(50) ? "t" : random.pick(List.of("c", "r", "u", "u", "d")));
    }

    private void writeBlocks(Schema type) throws IOException {
        boolean isMap = type.getType() == Schema.Type.MAP;
        int keyCount = random.nextInt(1000);
        for (int blockCount = random.nextInt(3); blockCount > 0; blockCount--) {
            ByteArrayOutputStream block = new ByteArrayOutputStream();
            RandomAvroValues items = new RandomAvroValues(random, block);
            int count = random.nextBetween(1, random.oneIn(20) ? 30 : 5);
            for (int i = 0; i < count; i++) {
                if (isMap) {
                    items.out.writeString(random.pick(TEXTS) + keyCount++);
                }
                items.write(isMap ? type.getValueType() : type.getElementType());
            }
            boolean hasSize = random.oneIn(4);
            out.writeLong(hasSize ? -count : count);
            if (hasSize) {
                out.writeLong(block.size());
            }
            out.writeFixed(block.toByteArray());
        }
        out.writeLong(0);
    }
}
