package dev.tamis.engine.geo;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.ObjectIntHashMap;
import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.ProbeTable;
import java.util.Objects;
import java.util.function.IntConsumer;
import java.util.function.ObjLongConsumer;

/**
 * Finds the numbered areas that hold a point. The map is cut into square cells at several levels, each four times as wide
 * as the last. The box around each part of an area is listed in the cells that it touches, at the first level where those
 * are at most four. A point then looks into one cell on each level that is in use.
 *
 * <p>A cell keeps a box in one int, as 128ths of its own side, rounded outward. So a cache line rules out sixteen areas,
 * and only the rest have their corners read.
 *
 * <p>One thread writes; any may read, and may miss an area that comes or find one that goes while it does.
 */
public final class AreaCells {
    /** A full turn has so many bits of steps, each about 4 cm long. */
    private static final int BITS = 30;

    private static final int FINE_BITS = 7;
    private static final int FINE = (1 << FINE_BITS) - 1;

    /** A level is named by the bits of its cells' side. */
    private static final int FIRST_LEVEL = 8;

    private static final int LEVEL_SHIFT = 56;

    /** The spare bit of each byte, which a subtraction borrows if that byte of the box is the greater. */
    private static final int SPARE = 0x80808080;

    /** A box whose south lies above its north, which takes the place of one that is removed. */
    private static final int NOWHERE = ~SPARE;

    /** A part's entries, and its share of their cells. */
    private static final int PART_BYTES = 250;

    private final ProbeTable<Cell> cells = new ProbeTable<>();
    private final ObjectIntHashMap<Area> byArea = new ObjectIntHashMap<>();
    private final IntObjectHashMap<Area> byNumber = new IntObjectHashMap<>();
    private final int[] cellsAtLevel = new int[BITS + 1];

    /** A bit for each level that has cells. */
    private volatile int levels;

    /** The entries only grow in number. A cell that is full, or half removed, is replaced. */
    private static final class Cell {
        final int[] boxes;
        final int[] numbers;
        final Area[] parts;
        volatile int size;
        int removed;

        Cell(int capacity) {
            boxes = new int[capacity];
            numbers = new int[capacity];
            parts = new Area[capacity];
        }

        void add(int box, int number, Area part) {
            int at = size;
            boxes[at] = box;
            numbers[at] = number;
            parts[at] = part;
            size = at + 1;
        }

        void remove(int box, int number) {
            int at = size - 1;
            while (numbers[at] != number || boxes[at] != box) {
                at--;
            }
            boxes[at] = NOWHERE;
            removed++;
        }

        Cell withRoom() {
            Cell fresh = new Cell((size - removed) * 3 / 2 + 1);
            for (int i = 0; i < size; i++) {
                if (boxes[i] != NOWHERE) {
                    fresh.add(boxes[i], numbers[i], parts[i]);
                }
            }
            return fresh;
        }
    }

    /** One entry of an area: a part, and its box as that cell keeps it. */
    private record Entry(Area part, int box) {}

    /** Returns about how much memory an area takes here, its own included. */
    public static long bytesOf(Area area) {
        return Footprint.of(area) + (long) PART_BYTES * area.parts().size();
    }

    /** Returns the area's number, or -1 if it is not here. Only the writer may ask. */
    public int numberOf(Area area) {
        return byArea.getOrDefault(area, -1);
    }

    public void add(Area area, int number) {
        byArea.put(area, number);
        byNumber.put(number, area);
        forEachEntry(area, (entry, key) -> {
            Cell cell = cells.get(key);
            if (cell == null || cell.size == cell.boxes.length) {
                countCell(key, cell == null ? 1 : 0);
                cell = cell == null ? new Cell(1) : cell.withRoom();
                cells.put(key, cell);
            }
            cell.add(entry.box, number, entry.part);
        });
    }

    /** Returns the area that had the number. */
    public Area remove(int number) {
        Area area = Objects.requireNonNull(byNumber.remove(number));
        byArea.remove(area);
        forEachEntry(area, (entry, key) -> {
            Cell cell = Objects.requireNonNull(cells.get(key));
            cell.remove(entry.box, number);
            if (cell.removed * 2 > cell.size) {
                Cell fresh = cell.withRoom();
                if (fresh.size > 0) {
                    cells.put(key, fresh);
                } else {
                    cells.remove(key);
                    countCell(key, -1);
                }
            }
        });
        return area;
    }

    /**
     * One thread's look-ups. It gathers the parts whose boxes hold the point before it reads any, in loops short enough for
     * the processor to overlap the cache misses.
     */
    public static final class Search {
        private static final int BATCH = 32;

        private final IntConsumer action;
        private final int[] numbers = new int[BATCH];
        private double latitude;
        private double longitude;

        @SuppressWarnings("unused") // Written so that the compiler keeps the reads that prefetch.
        private double touched;

        public Search(IntConsumer action) {
            this.action = action;
        }

        /** Gives the number of each area that holds a point on the globe, once or more. */
        public void find(AreaCells areas, double north, double east) {
            latitude = north;
            longitude = east;
            int y = step(north);
            int x = step(Globe.wrap(east));
            // A new array costs less than the collector's barriers on stores into an old one.
            Area[] parts = new Area[BATCH];
            int count = 0;
            for (int left = areas.levels; left != 0; left &= left - 1) {
                int level = Integer.numberOfTrailingZeros(left);
                Cell cell = areas.cells.get(key(level, y >> level, x >> level));
                if (cell != null) {
                    count = gather(cell, point(level, y, x), parts, count);
                }
            }
            test(parts, count);
        }

        private int gather(Cell cell, int point, Area[] parts, int gathered) {
            int count = gathered;
            int[] boxes = cell.boxes;
            for (int first = 0, size = cell.size; first < size; first += Long.SIZE) {
                long hits = 0;
                for (int i = first, end = Math.min(size, first + Long.SIZE); i < end; i++) {
                    hits |= (touches(boxes[i], point) ? 1L : 0) << i;
                }
                for (; hits != 0; hits &= hits - 1) {
                    int at = first + Long.numberOfTrailingZeros(hits);
                    numbers[count] = cell.numbers[at];
                    parts[count++] = cell.parts[at];
                    if (count == BATCH) {
                        test(parts, count);
                        count = 0;
                    }
                }
            }
            return count;
        }

        private void test(Area[] parts, int count) {
            for (int i = 0; i < count; i++) {
                touched += parts[i] instanceof Area.Polygon polygon
                        ? polygon.shell().touch()
                        : 0;
            }
            for (int i = 0; i < count; i++) {
                if (parts[i].holds(latitude, longitude)) {
                    action.accept(numbers[i]);
                }
            }
        }
    }

    /** Returns whether so many boxes lie over the middle of the area. */
    public boolean isCrowdedAt(Area area, int boxes) {
        GeoBox box = area.parts().get(0).box().wrapped().get(0);
        int y = step((box.south() + box.north()) / 2);
        int x = step((box.west() + box.east()) / 2);
        int count = 0;
        for (int left = levels; left != 0; left &= left - 1) {
            int level = Integer.numberOfTrailingZeros(left);
            Cell cell = cells.get(key(level, y >> level, x >> level));
            for (int i = 0; cell != null && i < cell.size && count < boxes; i++) {
                count += touches(cell.boxes[i], point(level, y, x)) ? 1 : 0;
            }
        }
        return count == boxes;
    }

    private static void forEachEntry(Area area, ObjLongConsumer<Entry> action) {
        for (Area part : area.parts()) {
            for (GeoBox box : part.box().wrapped()) {
                forEachEntry(part, step(box.south()), step(box.north()), step(box.west()), step(box.east()), action);
            }
        }
    }

    private static void forEachEntry(
            Area part, int south, int north, int west, int east, ObjLongConsumer<Entry> action) {
        int bits = Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(north - south, east - west));
        int level = Math.max(FIRST_LEVEL, bits + (bits & 1));
        for (int row = south >> level; row <= north >> level; row++) {
            for (int column = west >> level; column <= east >> level; column++) {
                int box = packed(
                        fineIn(row, level, south),
                        fineIn(column, level, west),
                        fineIn(row, level, north),
                        fineIn(column, level, east));
                action.accept(new Entry(part, box), key(level, row, column));
            }
        }
    }

    private void countCell(long key, int change) {
        int level = (int) (key >>> LEVEL_SHIFT);
        cellsAtLevel[level] += change;
        levels = cellsAtLevel[level] > 0 ? levels | 1 << level : levels & ~(1 << level);
    }

    /** Never decreases as the degrees grow, so a point in a box is in that box's steps. */
    private static int step(double degrees) {
        return Math.max(0, Math.min((1 << BITS) - 1, (int) ((degrees + 180) * ((1 << BITS) / 360.0))));
    }

    private static long key(int level, int row, int column) {
        return (long) level << LEVEL_SHIFT | (long) row << (BITS - FIRST_LEVEL) | column;
    }

    private static int fineIn(int cell, int level, int step) {
        return Math.max(0, Math.min(FINE, (step - (cell << level)) >> (level - FINE_BITS)));
    }

    private static int point(int level, int y, int x) {
        int row = y >> (level - FINE_BITS) & FINE;
        int column = x >> (level - FINE_BITS) & FINE;
        return packed(row, column, row, column) | SPARE;
    }

    /** The upper bounds are turned round, so that a box touches a point if none of its bytes is the greater. */
    private static int packed(int south, int west, int north, int east) {
        return south << 24 | west << 16 | (FINE - north) << 8 | (FINE - east);
    }

    private static boolean touches(int box, int point) {
        return ((point - box) & SPARE) == SPARE;
    }
}
