export { DEFAULT_TURNS, type FlightOptions } from "./flights/options";
export { importEpisodes } from "./import-episodes";
export type { ImportOption, OptionNames } from "./option-names";
