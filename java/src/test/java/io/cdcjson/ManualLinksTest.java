package io.cdcjson;

import static org.assertj.core.api.Assertions.assertThat;

import static java.util.stream.Collectors.toList;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the relative links of the manual. */
class ManualLinksTest {
    private static final Path README = Path.of("README.md");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.+)");

    static List<Path> listTopicPages() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("docs"))) {
            return files.filter(file -> file.toString().endsWith(".md")).collect(toList());
        }
    }

    static Stream<Path> listAllPages() throws IOException {
        return Stream.concat(Stream.of(README, Path.of("CHANGELOG.md")), listTopicPages().stream());
    }

    @ParameterizedTest
    @MethodSource("listAllPages")
    void linksAndAnchorsResolve(Path page) throws IOException {
        for (String link : findAll(RELATIVE_LINK, page)) {
            String[] parts = link.split("#");
            Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
            assertThat(target).as("%s in %s", link, page).exists();
            if (parts.length > 1) {
                assertThat(findAll(HEADING, target))
                        .as("%s in %s", link, page)
                        .map(ManualLinksTest::toAnchor)
                        .contains(parts[1]);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("listTopicPages")
    void readmeLinksToPage(Path page) throws IOException {
        assertThat(findAll(RELATIVE_LINK, README)).contains(page.toString());
    }

    /** Follows GitHub's rule. */
    private static String toAnchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static List<String> findAll(Pattern pattern, Path page) throws IOException {
        String prose = Files.readString(page).replaceAll("(?s)```.*?```", "");
        return pattern.matcher(prose).results().map(match -> match.group(1)).collect(toList());
    }
}
