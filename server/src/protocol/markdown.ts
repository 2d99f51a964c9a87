// The one function in this folder: both sides put users' text into hovers, and must escape it alike.
export { inMarkdown } from "../base/markdown";
