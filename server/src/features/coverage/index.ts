export { coverageOf } from "./coverage";
export { coverageTables } from "./tables";
