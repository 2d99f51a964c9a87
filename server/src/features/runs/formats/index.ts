import { detail } from "./detail";
import { isSingleRun, type EvalFormat } from "./format";
import { json } from "./json";
import { junit } from "./junit";
import { list } from "./list";

/** The first is the default. */
export const EVAL_FORMATS = {
  pretty: (context) => (isSingleRun(context) ? detail : list)(context),
  json,
  junit,
} satisfies Record<string, EvalFormat>;
