import { isSingleRun, type EvalContext, type EvalPrinter } from "./result";

/** Each is loaded when it is asked for. */
export const EVAL_FORMATS = {
  pretty: async (context) =>
    isSingleRun(context) ? (await import("./detail")).detail(context) : (await import("./list")).list(context),
  json: async (context) => (await import("./json")).json(context),
  junit: async (context) => (await import("./junit")).junit(context),
} satisfies Record<string, (context: EvalContext) => Promise<EvalPrinter>>;
