export type * from "./agents";
export type * from "./methods";
export type * from "./preview";
export type * from "./sweep";
export type * from "./text";
