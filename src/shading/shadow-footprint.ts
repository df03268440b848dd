// What the shadow filter reads around a point.

/** Texels along a side of the filter. */
export const SHADOW_TAPS = 5;
/** The filter is a box this many texels wide, smoothed by a quadratic B-spline. */
export const SHADOW_BOX = 3;
/** Texels at a map's edge that are read but hold no looked-up point. Views overlap by this much. */
export const SHADOW_MARGIN = 3;
/** The angular radius, in radians, below which a light's shadow is sharp enough to show the faults at a wall's foot. */
export const NARROW_LIGHT = 0.06;
