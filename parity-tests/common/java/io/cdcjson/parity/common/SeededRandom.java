package io.cdcjson.parity.common;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Seeded randomness. The system properties parity.seed and parity.scale vary a run. */
public final class SeededRandom extends Random {
    public static final long SEED = Long.getLong("parity.seed", 1);
    private static final long serialVersionUID = 1L;

    /** The same labels give the same sequence, whichever other tests run. */
    public SeededRandom(Object... labels) {
        super(((SEED << Integer.SIZE) + Arrays.toString(labels).hashCode()) * 0x9E3779B97F4A7C15L);
    }

    public static int scaleCount(int count) {
        return (int) Math.ceil(count * Double.parseDouble(System.getProperty("parity.scale", "1")));
    }

    /** Independent generators, one for each of {@code scaleCount(count)} test iterations. */
    public static List<SeededRandom> createSeries(int count, String label, Producer producer) {
        List<SeededRandom> series = new ArrayList<>();
        while (series.size() < scaleCount(count)) {
            series.add(new SeededRandom(label, producer, series.size()));
        }
        return series;
    }

    public boolean oneIn(int denominator) {
        return nextInt(denominator) == 0;
    }

    /** Both ends are included. */
    public int nextBetween(int min, int max) {
        return min + nextInt(max - min + 1);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(nextInt(choices.size()));
    }

    public <T> List<T> shuffle(List<T> items) {
        List<T> copy = new ArrayList<>(items);
        Collections.shuffle(copy, this);
        return copy;
    }

    /** At least one of the items, in any order. */
    public <T> List<T> pickSubset(List<T> items) {
        return shuffle(items).subList(0, nextBetween(1, items.size()));
    }
}
