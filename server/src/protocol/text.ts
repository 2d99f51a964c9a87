/** As in the Language Server Protocol: counted from 0, in UTF-16 units. */
export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Location {
  uri: string;
  range: Range;
}

export interface TextEdit {
  range: Range;
  newText: string;
}

/** URI → version, for each open document that a result was computed from. */
export type Versions = Record<string, number>;
