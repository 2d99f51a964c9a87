export { companionsOf, type Companion } from "./companions";
export { sweepWarnings } from "./formats/document";
export { SWEEP_FORMATS } from "./formats";
export { findKnob, findKnobs, isNumberInPayload, rangeAround } from "./knobs";
export { USUAL_POINTS, sweep } from "./sweep";
export { variantText } from "./variant";
