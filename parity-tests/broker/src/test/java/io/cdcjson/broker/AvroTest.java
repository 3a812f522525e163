package io.cdcjson.broker;

import static io.cdcjson.broker.JobAssertions.assertNative;
import static io.cdcjson.broker.Servers.broker;
import static io.cdcjson.broker.Servers.stock;
import static io.cdcjson.broker.Servers.withJar;
import static io.cdcjson.harness.traffic.SourceTable.CUSTOMERS;
import static io.cdcjson.parity.common.Producer.DEBEZIUM;

import static org.assertj.core.api.Assertions.assertThat;

import io.cdcjson.harness.Flink;
import io.cdcjson.harness.Flink.Job;
import io.cdcjson.harness.ResultRow;
import io.cdcjson.harness.Topic;
import io.cdcjson.harness.traffic.Change;
import io.cdcjson.parity.avro.LoopbackRegistry;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Avro formats in SQL on Kafka, with Flink's Avro jar in the user's class loader. */
@ExtendWith(Servers.class)
class AvroTest {
    static final String ADD_JAR = "ADD JAR '" + System.getProperty("harness.avro") + "'";
    private static final String QUERY = "SELECT id, name, credit FROM customers";

    @AutoClose private final LoopbackRegistry registry = new LoopbackRegistry();
    private final Topic topic = broker.createTopic();

    @Test
    void aKeyedTopicAndTheManualsTableGiveFlinksRows() throws IOException {
        Topic input =
                broker.createTopic()
                        .write(Change.toMessages(DEBEZIUM, CUSTOMERS.generateChanges(100)));
        withJar.openSession(
                        ADD_JAR,
                        declareTable("-native"),
                        input.declareBoundedTable(
                                "source", CUSTOMERS.getColumnDdl(), "format=debezium-json"))
                .submit("INSERT INTO customers SELECT * FROM source")
                .awaitResult();
        assertThat(registry.subjects).containsOnly(topic.name() + "-key", topic.name() + "-value");

        List<ResultRow> expected = runQuery(stock, declareTable("")).awaitResult();
        assertThat(expected).hasSizeGreaterThan(100);
        for (String table : List.of(declareTable("-native"), readManualsTable())) {
            Job job = runQuery(withJar, table);
            assertThat(job.awaitResult()).containsExactlyInAnyOrderElementsOf(expected);
            assertNative(job, expected.size(), 0);
        }
    }

    private static Job runQuery(Flink flink, String table) {
        return flink.openSession(ADD_JAR, table).submit(QUERY);
    }

    private String declareTable(String suffix) {
        String key = "avro-confluent" + suffix;
        String value = "debezium-" + key;
        return topic.declareBoundedTable(
                "customers",
                CUSTOMERS.getColumnDdl(),
                "key.format=" + key,
                "key.fields=id",
                "key." + key + ".url=" + registry.getUrl(),
                "value.format=" + value,
                "value." + value + ".url=" + registry.getUrl());
    }

    private String readManualsTable() throws IOException {
        return Files.readString(Path.of("docs/avro.md"))
                .split("```(sql)?")[1]
                .replace("shop.public.customers", topic.name())
                .replace("localhost:9092", topic.address())
                .replace("http://localhost:8081", registry.getUrl())
                .replace("WITH (", "WITH ('scan.bounded.mode' = 'latest-offset',");
    }
}
