export { complete, resolveCompletion } from "./completion";
export { hover } from "./hover";
