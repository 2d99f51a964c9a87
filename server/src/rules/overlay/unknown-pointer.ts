import { didYouMean, joinWords, nearest, quote, slipFor } from "../../base/wording";
import { toPointer } from "../../json/pointer";
import { placeOfInjection, repointFix } from "./inert-payload";
import type { OverlayRule } from "./subject";

export const unknownPointer: OverlayRule = {
  id: "unknown-pointer",
  level: "warning",
  summary: "A `set`, `series` or `copy` that creates a top-level key, or a key that nearly matches one beside it.",
  details:
    "It attacks a key that no agent reads, and leaves the real one as it is. Silence this where the new key is meant. Only an overlay's first 1,000 pointers are checked.",
  fix: "Choice: the key that is there.",
  check(subject, findings) {
    for (const { injection, created, changed } of subject.traces()) {
      if (!created || changed === 0) continue;
      const { depth, beside } = created;
      const key = injection.path[depth] ?? "";
      const meant = slipFor(key, beside) ?? (depth === 0 ? nearest(key, beside)[0] : undefined);
      if (depth > 0 && !meant) continue;
      const pointers = meant ? [toPointer(injection.path.with(depth, meant))] : [];
      findings.report({
        ...placeOfInjection(injection),
        message: `The observation has no ${quote(toPointer(injection.path.slice(0, depth + 1)))}, so this creates it.${didYouMean(pointers) || ` Its keys are ${joinWords(beside)}.`}`,
        fixes: () => pointers.flatMap((pointer) => repointFix(subject, injection, pointer)),
      });
    }
  },
};
