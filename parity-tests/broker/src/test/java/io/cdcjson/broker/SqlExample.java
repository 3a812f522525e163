package io.cdcjson.broker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A fenced SQL block of the manual, and its page and line. */
record SqlExample(String location, String text) {
    private static final Pattern OPENING_FENCE =
            Pattern.compile("(?im)^[ >]*(```+|~~~+) *sql\\b.*\n");
    private static final Pattern STRING_OR_COMMENT = Pattern.compile("('[^']*')|--.*");
    private static final Pattern STATEMENT = Pattern.compile("(?:'[^']*+'|[^;'])++");
    private static final String SUPPORTED_STATEMENT =
            "(?s)(ADD JAR|SET|CREATE TABLE|INSERT INTO|SELECT)\\s.*";
    private static final String OPTION_LIST = "('[^']+' = '[^']*'(,\\s+|$))+";
    private static final String COLUMN_LIST = "(?s)`?[a-z_]\\w*`? [A-Z]+[^;]*";
    private static final Pattern FORMAT_PREFIX = Pattern.compile("'(value\\.)?([\\w-]+)\\.");

    /** The columns of {@code orders}, which has every one that a fragment names. */
    private static final String HOST_COLUMNS =
            "id BIGINT, customer_id BIGINT, amount DECIMAL(12, 2), total DECIMAL(12, 2),"
                    + " opens_at TIME(3)";

    private static final String HOST_FORMAT = "'value.format' = 'debezium-json'";

    static List<SqlExample> readAll() throws IOException {
        List<SqlExample> examples = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("docs"))) {
            Stream<Path> pages = files.filter(file -> file.toString().endsWith(".md")).sorted();
            for (Path page : Stream.concat(Stream.of(Path.of("README.md")), pages).toList()) {
                examples.addAll(extractBlocks(page.toString(), Files.readString(page)));
            }
        }
        return examples;
    }

    static List<SqlExample> extractBlocks(String page, String markdown) {
        List<SqlExample> examples = new ArrayList<>();
        for (Matcher fence = OPENING_FENCE.matcher(markdown); fence.find(); ) {
            long line = markdown.substring(0, fence.end()).lines().count();
            int end = markdown.indexOf(fence.group(1), fence.end());
            examples.add(new SqlExample(page + ":" + line, markdown.substring(fence.end(), end)));
        }
        return examples;
    }

    /**
     * Returns whole statements. A list of options or columns goes into a Kafka table {@code
     * orders}, which is also declared for statements that declare no table of that name.
     *
     * @throws IllegalArgumentException if the block is none of these three kinds
     */
    List<String> toStatements() {
        String sql = STRING_OR_COMMENT.matcher(text).replaceAll("$1").strip();
        if (sql.matches(OPTION_LIST)) {
            String key = sql.contains("= 'upsert'") ? ", PRIMARY KEY (id) NOT ENFORCED" : "";
            return List.of(declareHostTable(HOST_COLUMNS + key, addFormat(sql)));
        }
        if (sql.matches(COLUMN_LIST)) {
            return List.of(declareHostTable(HOST_COLUMNS + ", " + sql, HOST_FORMAT));
        }
        List<String> statements = new ArrayList<>();
        STATEMENT
                .matcher(sql)
                .results()
                .map(MatchResult::group)
                .map(String::strip)
                .forEach(statements::add);
        if (statements.isEmpty()
                || !statements.stream().allMatch(s -> s.matches(SUPPORTED_STATEMENT))) {
            throw new IllegalArgumentException(
                    location
                            + " is not a list of options, of columns, or of statements that match "
                            + SUPPORTED_STATEMENT);
        }
        if (statements.stream().noneMatch(s -> s.matches("(?s)CREATE TABLE `?orders\\b.*"))) {
            statements.add(0, declareHostTable(HOST_COLUMNS, HOST_FORMAT));
        }
        return statements;
    }

    /** If no option names the format, the prefix of the first option does. */
    private static String addFormat(String options) {
        Matcher prefix = FORMAT_PREFIX.matcher(options);
        if (options.matches("(?s).*'(value\\.)?format' = .*") || !prefix.lookingAt()) {
            return options;
        }
        String key = prefix.group(1) == null ? "format" : "value.format";
        return "'%s' = '%s', %s".formatted(key, prefix.group(2), options);
    }

    private static String declareHostTable(String columns, String options) {
        return """
        CREATE TABLE orders (%s) WITH (
          'connector' = 'kafka',
          'topic' = 'orders',
          'properties.bootstrap.servers' = 'localhost:9092',
          'scan.startup.mode' = 'earliest-offset',
          %s)\
        """
                .formatted(columns, options);
    }

    @Override
    public String toString() {
        return location;
    }
}
