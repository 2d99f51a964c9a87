export { init } from "./init";
export { CI_JOBS } from "./templates";
