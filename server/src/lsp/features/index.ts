import type { ServerCapabilities } from "vscode-languageserver/node";
import type { Session } from "../session";

/** Registers one feature's handlers, and says what the server can then do. */
export type Feature = (session: Session) => ServerCapabilities;

const FEATURES: readonly Feature[] = [];

export const registerFeatures: Feature = (session) =>
  FEATURES.reduce((all, register) => ({ ...all, ...register(session) }), {});
