package io.cdcjson.parity.avro;

import io.cdcjson.parity.common.SeededRandom;

import org.apache.flink.avro.shaded.org.apache.avro.JsonProperties;
import org.apache.flink.avro.shaded.org.apache.avro.LogicalTypes;
import org.apache.flink.avro.shaded.org.apache.avro.Schema;
import org.apache.flink.avro.shaded.org.apache.avro.Schema.Field;
import org.apache.flink.avro.shaded.org.apache.avro.Schema.Type;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Random reader schemas, and the writer schemas that they may have evolved from. */
final class RandomAvroSchemas {
    private static final Schema NULL = Schema.create(Type.NULL);
    private static final List<Type> PRIMITIVES =
            List.of(
                    Type.BOOLEAN,
                    Type.INT,
                    Type.LONG,
                    Type.FLOAT,
                    Type.DOUBLE,
                    Type.STRING,
                    Type.STRING,
                    Type.BYTES);
    private static final List<String> SYMBOLS = List.of("A", "B", "A_LONGER_SYMBOL", "D");

    /** The types that Avro promotes to each. */
    private static final Map<Type, List<Type>> PROMOTED =
            Map.of(
                    Type.LONG, List.of(Type.INT),
                    Type.FLOAT, List.of(Type.INT, Type.LONG),
                    Type.DOUBLE, List.of(Type.INT, Type.LONG, Type.FLOAT),
                    Type.STRING, List.of(Type.BYTES),
                    Type.BYTES, List.of(Type.STRING));

    private static final Map<Type, Object> DEFAULTS =
            Map.of(
                    Type.BOOLEAN,
                    true,
                    Type.INT,
                    -7,
                    Type.LONG,
                    1L << 40,
                    Type.FLOAT,
                    0.1f,
                    Type.DOUBLE,
                    0.1 + 0.2,
                    Type.STRING,
                    "the default: größe",
                    Type.BYTES,
                    new byte[] {-1},
                    Type.ENUM,
                    "B",
                    Type.ARRAY,
                    List.of(),
                    Type.MAP,
                    Map.of());

    private final SeededRandom random;
    private int nameCount;

    RandomAvroSchemas(SeededRandom random) {
        this.random = random;
    }

    static Schema createRecord(String name, List<Field> fields) {
        return Schema.createRecord(name, null, null, false, fields);
    }

    Schema generateRecord(int depth) {
        List<Field> fields = new ArrayList<>();
        for (int count = random.nextBetween(1, depth == 0 ? 10 : 3); count > 0; count--) {
            Schema type = generateType(depth + 1);
            Type first = (type.isUnion() ? type.getTypes().get(0) : type).getType();
            Object value = first == Type.NULL ? JsonProperties.NULL_VALUE : DEFAULTS.get(first);
            Field field = new Field(createName("f"), type, null, random.oneIn(6) ? null : value);
            if (random.oneIn(8)) {
                field.addAlias(createName("alias"));
            }
            fields.add(field);
        }
        return createRecord(createName("n" + random.nextInt(2) + ".R"), fields);
    }

    private String createName(String prefix) {
        return prefix + nameCount++;
    }

    private Schema generateType(int depth) {
        Schema type = generateValueType(depth);
        return random.oneIn(4) ? type : addNull(type);
    }

    private Schema addNull(Schema type) {
        return random.oneIn(3) ? Schema.createUnion(type, NULL) : Schema.createUnion(NULL, type);
    }

    private Schema generateValueType(int depth) {
        switch (random.nextBetween(depth < 4 ? 0 : 3, 19)) {
            case 0:
                return generateRecord(depth);
            case 1:
                return Schema.createArray(generateType(depth + 1));
            case 2:
                Schema map = Schema.createMap(generateType(depth + 1));
                if (random.oneIn(3)) {
                    map.addProp("avro.java.string", "String");
                }
                return map;
            case 3:
                String fallback = random.nextBoolean() ? "A" : null;
                return Schema.createEnum(
                        createName("E"), null, null, SYMBOLS.subList(0, 3), fallback);
            case 4:
                Schema fixed =
                        Schema.createFixed(createName("F"), null, null, random.nextBetween(4, 18));
                return random.nextBoolean() ? fixed : LogicalTypes.decimal(9, 2).addToSchema(fixed);
            case 5:
            case 6:
                int precision = random.pick(List.of(3, 10, 18, 19, 38));
                return LogicalTypes.decimal(precision, random.nextInt(4))
                        .addToSchema(Schema.create(Type.BYTES));
            case 7:
                return LogicalTypes.date().addToSchema(Schema.create(Type.INT));
            case 8:
                return LogicalTypes.timeMillis().addToSchema(Schema.create(Type.INT));
            case 9:
                return LogicalTypes.timestampMillis().addToSchema(Schema.create(Type.LONG));
            default:
                return Schema.create(random.pick(PRIMITIVES));
        }
    }

    /** Usually {@code reader} can read the result. */
    Schema evolve(Schema reader) {
        Schema value =
                reader.isUnion()
                        ? reader.getTypes().get(reader.getTypes().get(0).isNullable() ? 1 : 0)
                        : reader;
        Schema type = random.oneIn(100) ? generateValueType(3) : evolveValue(value);
        if (random.oneIn(40) && type.getType() != Type.BOOLEAN) {
            return Schema.createUnion(
                    random.shuffle(List.of(type, NULL, Schema.create(Type.BOOLEAN))));
        }
        if (random.oneIn(40)) {
            return Schema.createUnion(type);
        }
        return random.oneIn(reader.isUnion() ? 4 : 40) == reader.isUnion() ? type : addNull(type);
    }

    private Schema evolveValue(Schema reader) {
        switch (reader.getType()) {
            case RECORD:
                return evolveRecord(reader);
            case ARRAY:
                return Schema.createArray(evolve(reader.getElementType()));
            case MAP:
                return Schema.createMap(evolve(reader.getValueType()));
            case ENUM:
                return Schema.createEnum(
                        reader.getFullName(), null, null, random.pickSubset(SYMBOLS));
            default:
                List<Type> promoted = PROMOTED.get(reader.getType());
                return promoted != null && random.oneIn(4)
                        ? Schema.create(random.pick(promoted))
                        : reader;
        }
    }

    /** Drops, renames, adds and reorders fields. */
    Schema evolveRecord(Schema reader) {
        List<Field> fields = new ArrayList<>();
        for (Field field : reader.getFields()) {
            if (!random.oneIn(field.hasDefaultValue() ? 6 : 60)) {
                fields.add(
                        new Field(
                                field.aliases().stream().findAny().orElse(field.name()),
                                evolve(field.schema())));
            }
        }
        while (fields.isEmpty() || random.oneIn(3)) {
            fields.add(
                    random.nextInt(fields.size() + 1),
                    new Field(createName("added"), generateType(2)));
        }
        return createRecord(
                createName("Writer"), random.oneIn(3) ? random.shuffle(fields) : fields);
    }
}
