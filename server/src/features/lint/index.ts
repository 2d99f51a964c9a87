export { LINT_FORMATS } from "./formats";
export { countSeverity } from "./formats/summary";
export { lintFromDisk } from "./from-disk";
export { lintInput } from "./from-input";
export { lint, type LintResult } from "./lint";
export { lintStaged } from "./staged";
