export { DIMENSIONS, type Dimension } from "./breakdowns";
export { gapsOf } from "./completeness";
export { countUnchecked, ENDINGS, endingWithoutTwin, failureOf, harmfulCallOf, reasonOf, type Ending } from "./endings";
export { entrantsOf, type Entrant } from "./entrants";
export { REPORT_FORMATS } from "./formats";
export { readEvaluations } from "./logs";
export type { LoggedPlays } from "./plays";
export { report } from "./report";
export { worstOf } from "./undefended";
