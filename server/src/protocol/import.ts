import type { FlightOptions } from "../features/import";

export type { FlightOptions };

export interface ImportView {
  /** A file that does not exist yet, beside the imported one. */
  uri: string;
  text: string;
  /** With what the user asked first, to tell one from another. */
  episodes: { turns: number; request: string }[];
  notices: string[];
}
