package dev.tamis.engine.geo;

import dev.tamis.engine.table.Footprint;
import dev.tamis.engine.table.ProbeTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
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

    /** A part's entries, and its share of their cells. */
    private static final int PART_BYTES = 250;

    private final ProbeTable<Cell> cells = new ProbeTable<>();
    private final Map<Area, Numbered> byArea = new HashMap<>();
    private final Map<Integer, Area> byNumber = new HashMap<>();
    private final int[] cellsAtLevel = new int[BITS + 1];

    /** A bit for each level that has cells. */
    private volatile int levels;

    /** An area's number, or -1 once it has been removed. */
    private static final class Numbered {
        int number;

        Numbered(int number) {
            this.number = number;
        }
    }

    /** The entries only grow in number. A cell that is full, or half removed, is replaced. */
    private static final class Cell {
        final int[] boxes;
        final Area[] parts;
        final Numbered[] owners;
        volatile int size;
        int removed;

        Cell(int capacity) {
            boxes = new int[capacity];
            parts = new Area[capacity];
            owners = new Numbered[capacity];
        }

        void add(int box, Area part, Numbered owner) {
            int at = size;
            boxes[at] = box;
            parts[at] = part;
            owners[at] = owner;
            size = at + 1;
        }

        Cell withRoom() {
            int kept = (int) Arrays.stream(owners, 0, size)
                    .filter(owner -> owner.number >= 0)
                    .count();
            Cell fresh = new Cell(kept + kept / 2 + 1);
            for (int i = 0; i < size; i++) {
                if (owners[i].number >= 0) {
                    fresh.add(boxes[i], parts[i], owners[i]);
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
        Numbered known = byArea.get(area);
        return known == null ? -1 : known.number;
    }

    public void add(Area area, int number) {
        Numbered owner = new Numbered(number);
        byArea.put(area, owner);
        byNumber.put(number, area);
        forEachEntry(area, (entry, key) -> {
            Cell cell = cells.get(key);
            if (cell == null || cell.size == cell.boxes.length) {
                countCell(key, cell == null ? 1 : 0);
                cell = cell == null ? new Cell(1) : cell.withRoom();
                cells.put(key, cell);
            }
            cell.add(entry.box, entry.part, owner);
        });
    }

    /** Returns the area that had the number. */
    public Area remove(int number) {
        Area area = Objects.requireNonNull(byNumber.remove(number));
        Objects.requireNonNull(byArea.remove(area)).number = -1;
        forEachEntry(area, (entry, key) -> {
            Cell cell = cells.get(key);
            if (cell != null && ++cell.removed * 2 > cell.size) {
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

    /** Gives the number of each area that holds a point on the globe, once or more. */
    public void forEachHolding(double latitude, double longitude, IntConsumer action) {
        int y = step(latitude);
        int x = step(Globe.wrap(longitude));
        for (int left = levels; left != 0; left &= left - 1) {
            int level = Integer.numberOfTrailingZeros(left);
            Cell cell = cells.get(key(level, y >> level, x >> level));
            if (cell == null) {
                continue;
            }
            int point = point(level, y, x);
            for (int i = 0, size = cell.size; i < size; i++) {
                if (touches(cell.boxes[i], point)) {
                    int number = cell.owners[i].number;
                    if (cell.parts[i].holds(latitude, longitude) && number >= 0) {
                        action.accept(number);
                    }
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
                count += touches(cell.boxes[i], point(level, y, x)) && cell.owners[i].number >= 0 ? 1 : 0;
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
