export { defaultDomain, importEpisodes } from "./import-episodes";
