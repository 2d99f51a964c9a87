export { generateEpisodes } from "./generate-episodes";
export { degradationOf } from "./network";
export { scoreEpisodes } from "./score-episodes";
export { DEFAULT_BUDGETS, hasAlpha3, scoreAlpha3, type Alpha3 } from "./score";
export { alpha3Tables } from "./tables";
