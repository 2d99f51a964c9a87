import type { FlightOptions, ImportOption } from "../features/import";

export type { FlightOptions };

/** What the editor's pickers call the options, and so what an import's messages call them there. */
export const OPTION_LABELS: Record<ImportOption, string> = {
  domain: "Domain",
  turns: "Turns",
  from: "From",
  to: "To",
  geofence: "Geofence",
  altBounds: "Altitude bounds",
  columns: "Columns",
  origin: "Place on Earth",
};

export interface ImportView {
  /** A file that does not exist yet, beside the imported one. */
  uri: string;
  text: string;
  /** With what the user asked first, to tell one from another. */
  episodes: { turns: number; request: string }[];
  notices: string[];
}
