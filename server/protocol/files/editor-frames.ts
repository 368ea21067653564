/** Each side of the editor stream sends JSON in pieces, since a paste may be larger than a stream's message. */
const PIECE_LENGTH = 1024 * 1024;
const MORE = '+';
const LAST = '.';

export function toFrames(message: object): string[] {
  const json = JSON.stringify(message);
  const frames: string[] = [];
  for (let start = 0; start < json.length; ) {
    let end = start + PIECE_LENGTH;
    // A frame is UTF-8, which cannot hold half of a surrogate pair.
    if ((json.charCodeAt(end) & 0xfc00) === 0xdc00) end++;
    frames.push((end < json.length ? MORE : LAST) + json.slice(start, end));
    start = end;
  }
  return frames;
}

/** Returns a function that takes frames in order, and gives a message for each one that completes it. */
export function frameReader(maxLength = Number.POSITIVE_INFINITY): (frame: string) => unknown {
  let json = '';
  return (frame) => {
    json += frame.slice(1);
    if (json.length > maxLength) throw new RangeError('The message is too long.');
    if (frame.startsWith(MORE)) return undefined;
    const whole = json;
    json = '';
    return JSON.parse(whole);
  };
}
