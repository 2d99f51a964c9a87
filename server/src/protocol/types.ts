export type * from "./agents";
export type * from "./methods";
export type * from "./preview";
export type * from "./text";
