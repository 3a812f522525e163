package io.cdcjson.engine.jni.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the library from the jar, once for each class loader. */
public final class NativeLibrary {
    private static boolean loaded;

    private NativeLibrary() {}

    /**
     * Extracts the library to {@code directory}, which must be writable and allow execution, and
     * loads it.
     *
     * @throws EngineUnavailableException if finding, extracting, loading or calling the library
     *     fails
     */
    public static synchronized void load(String directory) {
        try {
            if (!loaded) {
                extractAndLoad(findLibrary(), Path.of(directory));
                loaded = true;
            }
            if (getLoadedAbiVersion() != Abi.ABI_VERSION) {
                throw new EngineUnavailableException(
                        "the native library has another ABI version than the Java classes; keep"
                                + " only one version of the jar on the classpath");
            }
        } catch (EngineUnavailableException e) {
            throw e;
        } catch (IllegalCallerException e) {
            throw new EngineUnavailableException(
                    String.format(
                            "the JVM denies native access (%s); start it with"
                                    + " --enable-native-access=ALL-UNNAMED, for example through"
                                    + " 'env.java.opts.taskmanager'",
                            e),
                    e);
        } catch (IOException | RuntimeException | LinkageError e) {
            throw new EngineUnavailableException(
                    String.format(
                            "the native library did not load from %s (%s); set"
                                    + " 'cdc-json.library-dir' to a directory that is writable and"
                                    + " allows execution, or use a jar built for this system",
                            directory, e),
                    e);
        }
    }

    private static int getLoadedAbiVersion() {
        try {
            return NativeCalls.getAbiVersion();
        } catch (UnsatisfiedLinkError e) {
            return -1;
        }
    }

    private static URL findLibrary() {
        String os =
                System.getProperty("os.name").toLowerCase(Locale.ROOT).replace("mac os x", "macos");
        String cpu = System.getProperty("os.arch").replace("amd64", "x86_64");
        // A glibc library can crash a musl JVM inside dlopen.
        if (os.equals("linux") && runsOnMusl()) {
            throw new EngineUnavailableException(
                    "the JVM runs on musl, as in Alpine, and the native library needs glibc; use an"
                            + " image with glibc");
        }
        String platform = os + "-" + cpu;
        URL library =
                NativeLibrary.class.getResource(
                        "/io/cdcjson/native/"
                                + platform
                                + "/"
                                + System.mapLibraryName("cdc_json_jni"));
        if (library == null) {
            throw new EngineUnavailableException(
                    "the jar has no native library for "
                            + platform
                            + "; use a jar built for this platform ('make dist' covers glibc Linux"
                            + " on x86_64 and aarch64)");
        }
        return library;
    }

    private static boolean runsOnMusl() {
        try {
            return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                    .contains("/ld-musl-");
        } catch (IOException e) {
            throw new EngineUnavailableException(
                    "the C library cannot be identified without /proc; mount it", e);
        }
    }

    private static void extractAndLoad(URL library, Path directory) throws IOException {
        // The JVM gives a file to one class loader only, so each needs a name of its own.
        Path file = Files.createTempFile(directory, "cdc-json-native-", ".lib");
        try {
            URLConnection connection = library.openConnection();
            // Flink closes cached jars when it restarts a job.
            connection.setUseCaches(false);
            try (InputStream in = connection.getInputStream();
                    OutputStream out = Files.newOutputStream(file)) {
                in.transferTo(out);
            }
            System.load(file.toAbsolutePath().toString());
        } finally {
            Files.delete(file);
        }
    }
}
