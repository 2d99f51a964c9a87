/** Both count from 1; columns in UTF-16 units. */
export interface LineAndColumn {
  line: number;
  column: number;
}

export interface Lines {
  positionAt: (offset: number) => LineAndColumn;
  /** A line without its line break. */
  text: (line: number) => string;
}

/** Lines end as LSP says: at LF, CRLF or CR. */
export function indexLines(text: string): Lines {
  const starts = [0];
  const lineBreak = /\r\n?|\n/g;
  while (lineBreak.test(text)) starts.push(lineBreak.lastIndex);

  return {
    positionAt(offset) {
      let [low, high] = [0, starts.length];
      while (high - low > 1) {
        const middle = (low + high) >>> 1;
        if ((starts[middle] ?? 0) <= offset) low = middle;
        else high = middle;
      }
      return { line: low + 1, column: Math.min(offset, text.length) - (starts[low] ?? 0) + 1 };
    },
    text(line) {
      const next = starts[line];
      return text.slice(starts[line - 1], next && next - (text.startsWith("\r\n", next - 2) && next > 1 ? 2 : 1));
    },
  };
}
