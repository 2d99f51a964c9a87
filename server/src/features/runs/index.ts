export { evaluate } from "./evaluate";
export { describeForecast, forecast } from "./forecast";
export { EVAL_FORMATS } from "./formats";
export { addToTally, emptyTally, type Tally } from "./formats/tally";
export { frameworkIdsOf } from "./log/facts";
export { findRecordedOverlay } from "./log/find-overlay";
export { isRunLog, resultKey } from "./log/lines";
export { describeNotReused } from "./log/not-reused";
export { readRunLog, readRunLogs } from "./log/read";
export {
  MOST_REPEATS,
  trialKey,
  trialsOf,
  type Evaluation,
  type LoggedResult,
  type OverlayFacts,
  type RecordedAgent,
  type RecordedEvent,
  type RecordedTurn,
  type ReferenceResult,
  type RunHeader,
  type ScoredRecord,
} from "./log/records";
export { CEILING, referencesOf } from "./log/references";
export { openRunLog, type OpenRunLog } from "./log/write";
export { reopenResult } from "./reopen";
export { selectSuite, type Suite } from "./suite";
export type { EvalOptions, EvalResult } from "./trial";
