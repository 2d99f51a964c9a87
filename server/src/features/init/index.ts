export { CI_JOBS } from "./ci-jobs";
export { init } from "./init";
