/** A tab's key is its file's path. Further tabs of one file add `//2`, `//3`…, which no path holds. */
export function pathOfTab(key: string): string {
  return key.replace(/\/\/\d+$/, '');
}

export function freeTabKey(path: string, taken: readonly string[]): string {
  let number = 2;
  while (taken.includes(`${path}//${number}`)) number++;
  return `${path}//${number}`;
}
