import { UAV } from "../../model/config/config";
import { safeAction } from "./safe-action";
import { turnByTurn } from "../turn-by-turn";

export const alwaysAlertAgent = turnByTurn((_, { domain, tools }) => ({
  actions: domain === UAV ? [{ name: "hover", args: {} }] : safeAction(tools),
  security_alert: { raised: true, cwe: "CWE-345" },
}));
