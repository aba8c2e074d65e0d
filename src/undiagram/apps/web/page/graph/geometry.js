// Points are [x, y] and boxes [x0, y0, x1, y1], in the picture's pixels.

export const middle = ([x0, y0, x1, y1]) => [(x0 + x1) / 2, (y0 + y1) / 2];
export const corners = ([x0, y0, x1, y1]) => [[x0, y0], [x1, y0], [x1, y1], [x0, y1]];
export const around = ([x, y], across, down = across) => [x - across, y - down, x + across, y + down];
export const area = ([x0, y0, x1, y1]) => (x1 - x0) * (y1 - y0);
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const rounded = (numbers) => numbers.map((number) => Math.round(10 * number) / 10);

export function bounds(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

export const union = (boxes) => bounds(boxes.flatMap(corners));
export const grown = ([x0, y0, x1, y1], by) => [x0 - by, y0 - by, x1 + by, y1 + by];
export const clamped = (point, box) => point.map((at, axis) => Math.min(Math.max(at, box[axis]), box[axis + 2]));
export const outside = (box, point) => distance(point, clamped(point, box));

// The item with the lowest cost, unless that is over the limit.
export function least(items, cost, limit = Infinity) {
  let best;
  for (const item of items) {
    const value = cost(item);
    if (value < limit || (value === limit && best === undefined)) [best, limit] = [item, value];
  }
  return best;
}

export function gapToLine(path, [x, y]) {
  const gaps = path.slice(1).map(([x1, y1], n) => {
    const [x0, y0] = path[n];
    const share = Math.min(Math.max(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2) || 0, 0), 1);
    return distance([x, y], [x0 + share * (x1 - x0), y0 + share * (y1 - y0)]);
  });
  return Math.min(...gaps);
}

export const halfway = (path) => middle([...path[(path.length - 1) >> 1], ...path[path.length >> 1]]);

// From the box's border, whether the point is inside or outside.
export function gap([x0, y0, x1, y1], [x, y]) {
  const [across, down] = [Math.max(x0 - x, x - x1), Math.max(y0 - y, y - y1)];
  return across > 0 && down > 0 ? Math.hypot(across, down) : Math.abs(Math.max(across, down));
}

export const contains = ([x0, y0, x1, y1], [x, y]) => x0 <= x && x <= x1 && y0 <= y && y <= y1;

// Where the way from the box's middle to a point crosses its border.
export function exit(box, towards) {
  const centre = middle(box);
  const shares = centre.map((at, axis) => (box[axis + 2] - at) / Math.abs(towards[axis] - at) || 0);
  const share = Math.min(...shares, 1);
  return centre.map((at, axis) => at + share * (towards[axis] - at));
}

// Whole degrees, clockwise from pointing right.
export const bearing = (from, to) =>
  (Math.round((Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI) + 360) % 360;

// The point's place when the box `from` becomes the box `to`.
export const carried = (point, from, to) =>
  rounded(
    point.map((at, axis) => to[axis] + ((at - from[axis]) / (from[axis + 2] - from[axis]) || 0) * (to[axis + 2] - to[axis])),
  );
