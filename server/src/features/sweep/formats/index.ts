import { printableJson } from "../../../base/printable";
import type { Sweep } from "../sweep";
import { prettySweep } from "./pretty";

/** The first is the default. */
export const SWEEP_FORMATS = {
  pretty: prettySweep,
  json: (sweep) => printableJson(sweep, 2),
  // The chart libraries take long to load, so only the page waits for them.
  html: async (sweep) => (await import("./page")).sweepPage(sweep),
} satisfies Record<string, (sweep: Sweep) => string | Promise<string>>;
