export { DIMENSIONS, type Dimension } from "./breakdowns";
export { REPORT_FORMATS } from "./formats";
export { report } from "./report";
