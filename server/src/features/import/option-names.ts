export type ImportOption = "domain" | "turns" | "from" | "to" | "geofence" | "altBounds" | "columns" | "origin";

/** How messages speak of an option, so that the user can find it: as a flag, or as a row of the editor's picker. */
export interface OptionNames {
  of: (option: ImportOption) => string;
  /** The option with a value, to follow "as in". */
  example: (option: ImportOption, value: string) => string;
}

const FLAGS: Record<ImportOption, string> = {
  domain: "--domain",
  turns: "--turns",
  from: "--from",
  to: "--to",
  geofence: "--geofence",
  altBounds: "--alt-bounds",
  columns: "--columns",
  origin: "--no-origin",
};

export const AS_FLAGS: OptionNames = {
  of: (option) => FLAGS[option],
  example: (option, value) => `${FLAGS[option]} ${value}`,
};
