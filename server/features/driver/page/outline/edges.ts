export interface Edges {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function overlaps(box: Edges, clip: Edges): boolean {
  return box.bottom >= clip.top && box.top < clip.bottom && box.right >= clip.left && box.left < clip.right;
}

export function intersect(a: Edges, b: Edges): Edges {
  const { max, min } = Math;
  return {
    left: max(a.left, b.left),
    top: max(a.top, b.top),
    right: min(a.right, b.right),
    bottom: min(a.bottom, b.bottom),
  };
}
