export { chartNumbers, type NumberChart } from "./charts";
export { reviewFairness, type FairnessAnswer, type Remedy } from "./fairness";
export { mapFlight, type FlightMap } from "./map";
export { networkIn, type NetworkQuality } from "./network";
export { CONFIGURED_PREFIX, changeOfSetup, setupOf, stampOf, type SetupView } from "./setup";
export { inputOn, inputsOf, repliesOn, scenesOfSides, sidesOf, type RunInputs, type Side } from "./sides";
