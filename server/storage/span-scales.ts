/**
 * Scale 0 has every span. Each other scale s has them as a view sees them whose pixels are 2^s ns wide: those of a
 * track that last no longer and start in the same cell of that width are one crowd.
 */
export const CELL_SCALES = [18, 21, 24, 27, 30, 33, 36, 39];
/** In the table of rows, that of spans which may yet be replaced, or are longer than any cell. */
export const UNBOUNDED_SCALE = 64;
