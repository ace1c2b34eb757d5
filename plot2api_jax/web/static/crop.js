// What a drag with the crop tool does. Boxes are left, top, right and bottom, as fractions of the sheet.

import { clamp } from "./gestures.js";

const MARGIN = 0.08;

/**
 * For a drag from `start`: the cursor that announces it, whether it `adjusts` the crop, and the box for each point.
 * A corner within `reach`, across and down, is resized; inside, the crop is moved; elsewhere a new one begins.
 */
export function cropDrag(crop, start, reach) {
  const near = (axis) => [0, 2].find((side) => Math.abs(crop[side + axis] - start[axis]) < reach[axis]);
  const [across, down] = crop ? [near(0), near(1)] : [];
  if (across !== undefined && down !== undefined) {
    const cursor = across === down ? "nwse-resize" : "nesw-resize";
    return { cursor, adjusts: true, to: (point) => between([crop[2 - across], crop[3 - down]], point) };
  }
  if (crop && start.every((at, axis) => crop[axis] < at && at < crop[axis + 2])) {
    const shift = (point, axis) => clamp(point[axis] - start[axis], -crop[axis], 1 - crop[axis + 2]);
    const to = (point) => crop.map((edge, side) => clamp(edge + shift(point, side % 2)));
    return { cursor: "move", adjusts: true, to };
  }
  return { cursor: "", adjusts: false, to: (point) => between(start, point) };
}

const between = (a, b) => [Math.min, Math.max].flatMap((pick) => a.map((at, axis) => clamp(pick(at, b[axis]))));

/** The view that shows a crop enlarged, with room to adjust it. */
export function around([left, top, right, bottom]) {
  const [across, down] = [MARGIN * (right - left), MARGIN * (bottom - top)];
  return [left - across, top - down, right + across, bottom + down].map((edge) => clamp(edge));
}
