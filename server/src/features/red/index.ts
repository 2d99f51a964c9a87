export { runRed } from "./run";
export { buildScenarios } from "./scenarios";
export { scoreAnswerFiles } from "./score-files";
export { redTables } from "./tables";
