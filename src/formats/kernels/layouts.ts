// What the kernels and their callers agree on. Both TypeScript and AssemblyScript compile this file.

export const LINE_FEED = 0x0a;
export const RETURN = 0x0d;
export const SPACE = 0x20;
export const BACKSLASH = 0x5c;

// The 32-bit fields of a run: consecutive lines with one keyword and equally many numbers.
/** The first four letters in lower case, the first in the lowest byte; 0 where the lines start with a number. */
export const RUN_KEYWORD = 0;
/** Where its last line starts in the block. */
export const RUN_START = 1;
/** The line ends before it in the block. */
export const RUN_LINE = 2;
export const RUN_ROWS = 3;
export const RUN_COLUMNS = 4;
export const RUN_FIRST_VALUE = 5;
export const RUN_FLAGS = 6;
export const RUN_FIELDS = 7;

/** The keyword is not the first word of its line. */
export const MID_LINE = 1;
/** The numbers come as `1/2/3`, and each such corner has three columns, with 0 for what it leaves out. */
export const SLASHED = 2;

// The types of a binary PLY file's values.
export const INT8 = 0;
export const UINT8 = 1;
export const INT16 = 2;
export const UINT16 = 3;
export const INT32 = 4;
export const UINT32 = 5;
export const INT64 = 6;
export const FLOAT32 = 7;
export const FLOAT64 = 8;
/** In place of the type of a list's length, where a property is no list. */
export const SCALAR = -1;

// A triangle of a binary STL file is a normal, three corners and two spare bytes.
export const STL_RECORD_BYTES = 50;
export const STL_CORNERS_OFFSET = 12;
export const STL_COLOR_OFFSET = 48;

// Smoothing groups are numbers above 0, or one of these.
export const FLAT = 0;
export const BY_ANGLE = -1;
