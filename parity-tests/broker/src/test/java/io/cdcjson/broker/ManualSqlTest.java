package io.cdcjson.broker;

import static io.cdcjson.broker.Servers.broker;
import static io.cdcjson.broker.Servers.stock;
import static io.cdcjson.broker.Servers.withJar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.cdcjson.harness.Flink;
import io.cdcjson.harness.Flink.Job;
import io.cdcjson.harness.Flink.Session;
import io.cdcjson.harness.Message;
import io.cdcjson.harness.Topic;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Plans each SQL example of the manual, and executes it if there are messages in its format. */
@ExtendWith(Servers.class)
class ManualSqlTest {
    private static final Set<String> EXECUTABLE_FORMATS =
            Set.of("debezium-json", "debezium-json-native");
    private static final Message VALID_MESSAGE =
            new Message(
                    "{\"id\":7}",
                    "{\"op\":\"c\",\"after\":{\"id\":7,\"customer_id\":3,\"amount\":1.5}}");
    private static final Message INVALID_MESSAGE =
            new Message("{\"id\":8}", "{\"op\":\"c\",\"after\":{\"id\":\"eight\"}}");

    @TempDir Path directory;

    @ParameterizedTest(name = "{0}")
    @MethodSource("io.cdcjson.broker.SqlExample#readAll")
    void exampleRuns(SqlExample example) throws IOException {
        List<String> definitions = new ArrayList<>();
        List<String> queries = new ArrayList<>();
        // Whether a table skips or reports the invalid message, it then has exactly one row.
        List<Message> messages =
                example.text().contains("error.handling")
                        ? List.of(VALID_MESSAGE, INVALID_MESSAGE)
                        : List.of(VALID_MESSAGE);
        for (String statement : example.toStatements()) {
            boolean isQuery = statement.startsWith("INSERT") || statement.startsWith("SELECT");
            (isQuery ? queries : definitions).add(redirectToFixtures(statement, messages));
        }
        String script = String.join(";\n", definitions);
        if (queries.isEmpty()) {
            // Flink validates a table's options only when a query uses it.
            List<String> tables = findAll("(?m)^CREATE TABLE (\\S+)", example.text());
            for (String table : tables.isEmpty() ? List.of("orders") : tables) {
                queries.add("SELECT * FROM " + table);
            }
        }
        Flink flink = script.contains("ADD JAR") ? stock : withJar;
        if (script.contains("avro-confluent")) {
            definitions.add(0, AvroTest.ADD_JAR);
        }
        Session session =
                flink.openSession(
                        Map.of("cdc-json.engine", "native"), definitions.toArray(String[]::new));

        boolean isExecutable =
                EXECUTABLE_FORMATS.containsAll(findAll("'(?:value\\.)?format' = '(.*?)'", script));
        for (String query : queries) {
            if (isExecutable) {
                assertGivesOneRow(session, query);
            } else {
                assertThat(session.explain(query)).contains("TableSourceScan");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "DROP TABLE orders;", "'format' = 'debezium-json' ...", "..."})
    void unclassifiedBlockFails(String sql) {
        assertThatThrownBy(() -> exampleRuns(extractExample(sql)))
                .hasMessageContaining("page.md:3 is not a list of options");
    }

    @Test
    void misspelledOptionFails() {
        assertThatThrownBy(() -> exampleRuns(extractExample("'canal-json.semantics' = 'producer'")))
                .hasStackTraceContaining("Unsupported options");
    }

    private static SqlExample extractExample(String sql) {
        return SqlExample.extractBlocks("page.md", "Text\n\n```sql\n" + sql + "\n```\n").get(0);
    }

    private static void assertGivesOneRow(Session session, String query) {
        try (Job job = session.submit(query)) {
            int resultSize = job.awaitResult().size();
            long rowCount =
                    query.startsWith("INSERT") ? job.sumMetric("cdcJson.rowsEncoded") : resultSize;
            assertThat(rowCount).as(query).isEqualTo(1);
        }
    }

    /** Points a statement at the jar under test, and at a file or a bounded topic of messages. */
    private String redirectToFixtures(String statement, List<Message> messages) throws IOException {
        if (statement.startsWith("ADD JAR")) {
            return "ADD JAR '" + Flink.getJarPath() + "'";
        }
        if (statement.contains("'path'")) {
            Path file = directory.resolve("messages");
            Files.write(file, messages.stream().map(Message::value).toList());
            return replaceOption(statement, "path", file.toUri().toString());
        }
        if (statement.contains("'properties.bootstrap.servers'")) {
            Topic topic = broker.createTopic().write(messages);
            String local =
                    replaceOption(statement, "properties.bootstrap.servers", topic.address());
            return replaceOption(local, "topic", topic.name())
                    .replace(
                            "'topic' =",
                            "'scan.bounded.mode' = 'latest-offset',"
                                    + " 'properties.fetch.max.wait.ms' = '50', 'topic' =");
        }
        return statement;
    }

    private static String replaceOption(String statement, String key, String value) {
        Matcher option =
                Pattern.compile(Pattern.quote("'" + key + "'") + "\\s*=\\s*'[^']*'")
                        .matcher(statement);
        return option.replaceAll(Matcher.quoteReplacement("'%s' = '%s'".formatted(key, value)));
    }

    private static List<String> findAll(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
    }
}
