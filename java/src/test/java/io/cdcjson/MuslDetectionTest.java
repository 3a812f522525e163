package io.cdcjson;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import static java.util.function.UnaryOperator.identity;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Simulates musl by mapping a file with the name of its dynamic linker into this process. */
@EnabledOnOs(OS.LINUX)
class MuslDetectionTest {
    @TempDir Path directory;
    private Path linker;

    /** The file stays mapped only while this buffer is reachable. */
    private MappedByteBuffer mapping;

    @BeforeEach
    void mapLinker() throws IOException {
        linker = Files.write(directory.resolve("ld-musl-x86_64.so.1"), new byte[1]);
        try (FileChannel channel = FileChannel.open(linker)) {
            mapping = channel.map(FileChannel.MapMode.READ_ONLY, 0, 1);
        }
    }

    /** Java cannot unmap a file, but /proc/self/maps shows its current name. */
    @AfterEach
    void renameLinker() throws IOException {
        Files.move(linker, directory.resolve("renamed"));
    }

    @Test
    void tableFallsBackOrFailsWithTheReason() throws Throwable {
        JarCopy copy = new JarCopy(identity(), identity());

        assertThat(copy.decode(directory, Map.of()))
                .startsWith("[+I(7)] by Flink's engine: ")
                .contains("runs on musl", "glibc");
        assertThatThrownBy(() -> copy.decode(directory, Map.of("engine", "native")))
                .hasMessageContaining("runs on musl");
    }
}
