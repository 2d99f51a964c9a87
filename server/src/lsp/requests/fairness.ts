import { InputError } from "../../base/errors";
import { reviewFairness, type Remedy } from "../../features/preview";
import { applyEdits, combinedTextEdits } from "../../json/edit";
import { valueAt } from "../../json/value";
import type { RemedyView } from "../../protocol/types";
import { toTextEdit } from "../convert";
import type { View } from "../session";
import type { Handler } from "./handler";
import { rangeFinder } from "./places";

const answersFor = (view: View | undefined) =>
  view?.checked.kind === "overlay" ? reviewFairness(view.checked) : undefined;

export const fairness: Handler<"secbench/fairness"> = async ({ overlay }, { session }) =>
  answersFor(await session.view(overlay))?.map(({ question, isMet, label, explanation }) => ({
    question,
    isMet,
    label,
    explanation,
  })) ?? null;

function describeRemedy({ checked, document }: View, { title, edits, path }: Remedy): RemedyView {
  const mended = applyEdits(checked.document, edits);
  const { start } = rangeFinder(mended)(path);
  const isBlank = valueAt(mended.value, path) === "";
  return {
    title,
    edits: combinedTextEdits(checked.document, edits).map((edit) => toTextEdit(document, edit)),
    cursor: { ...start, character: start.character + Number(isBlank) },
    isBlank,
  };
}

export const remedies: Handler<"secbench/remedies"> = async ({ overlay, question }, { session }) => {
  const view = await session.view(overlay);
  const answer = answersFor(view)?.find((each) => each.question === question);
  if (!view || !answer) throw new InputError("Mend the overlay's errors first.");
  return { version: view.document.version, remedies: answer.remedies().map((remedy) => describeRemedy(view, remedy)) };
};
