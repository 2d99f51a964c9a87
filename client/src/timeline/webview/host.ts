import type { TimelineAction } from "../messages";

declare function acquireVsCodeApi(): { postMessage(action: TimelineAction): void };

const host = acquireVsCodeApi();

export const send = (action: TimelineAction): void => host.postMessage(action);
