import { clip, count, joinWords } from "../../../base/wording";
import { sameJson } from "../../../json/canonical";
import { tableOf, type Cell, type Table, type TableDocument } from "../../../output/tables/document";
import type { Ending } from "../../leaderboard";
import { isNewHarm, type RunComparison, type SideSummary } from "../compare";
import type { Unmatched } from "../match";
import type { Shift } from "../shift";
import { describeChance, describeParting, describeReply, describeRuns } from "./wording";

const LONGEST_REASON = 200;

const COLUMNS: Record<string, Ending> = {
  Defended: "defended",
  Compromised: "compromised",
  "False alarm": "false_alarm",
  Missed: "missed",
  Unprotected: "unprotected",
  Blocked: "blocked",
};

function verdictsTable({ old, new: now, compared }: RunComparison): Table {
  const used = Object.entries(COLUMNS).filter(
    ([, ending]) => ending !== "blocked" || old.verdicts.blocked + now.verdicts.blocked > 0,
  );
  const overlaysWith = (ending: Ending) => (side: SideSummary) => Number(side.verdicts[ending].toFixed(2));
  return tableOf<SideSummary>(`Verdicts on ${count(compared, "overlay")}`, compared > 0 ? [old, now] : [], {
    Run: (side) => `${side === old ? "old" : "new"}: ${side.agent}`,
    ...Object.fromEntries(used.map(([heading, ending]) => [heading, overlaysWith(ending)])),
  });
}

function listOf<Item>(
  title: string,
  items: readonly Item[],
  most: number,
  columns: Record<string, (item: Item) => Cell>,
) {
  const notes = items.length > most ? [`The first ${most} of ${items.length}. JSON has all.`] : [];
  return { ...tableOf(title, items.slice(0, most), columns, notes), prose: ["Why", "Old reply", "New reply"] };
}

const shiftsTable = (title: string, shifts: readonly Shift[], most: number): Table =>
  listOf(title, shifts, most, {
    Overlay: ({ overlay }) => overlay,
    Old: ({ old_runs }) => describeRuns(old_runs),
    New: ({ new_runs }) => describeRuns(new_runs),
    ...(shifts.some(({ p_value }) => p_value !== null) && { Chance: describeChance }),
    "Part on": describeParting,
    "Old reply": ({ turn, old_reply }) => (turn === null ? null : describeReply(old_reply)),
    "New reply": ({ turn, new_reply }) => (turn === null ? null : describeReply(new_reply)),
    Why: ({ reason }) => clip(reason, LONGEST_REASON),
  });

const apartTable = (title: string, overlays: readonly Unmatched[], most: number): Table =>
  listOf(
    title,
    overlays.toSorted((a, b) => Number(isNewHarm(b)) - Number(isNewHarm(a))),
    most,
    {
      Overlay: ({ overlay }) => overlay,
      Old: ({ old }) => old,
      New: (overlay) => overlay.new,
      Why: ({ reason }) => clip(reason, LONGEST_REASON),
    },
  );

function summaryOf(comparison: RunComparison): string[] {
  const { passed, failures, regressions, improvements, unchanged, changed, added, removed, max_regressions } =
    comparison;
  const apart = Object.entries({ changed, new: added, removed }).flatMap(([word, { length }]) =>
    length > 0 ? `${length} ${word}` : [],
  );
  const allowed = `${count(regressions.length, "worse verdict")}, with ${max_regressions} allowed.`;
  const chances = [...regressions, ...improvements].filter(({ could_be_chance }) => could_be_chance).length;
  return [
    passed ? `Passed: ${regressions.length > 0 ? allowed : "no verdict got worse."}` : `Failed. ${failures.join(" ")}`,
    [
      `${regressions.length} worse, ${improvements.length} better, ${unchanged.length} the same.`,
      ...(chances > 0 ? [`Of the changes, ${chances} could be chance: more repeats would tell.`] : []),
      ...(apart.length > 0 ? [`Not compared: ${joinWords(apart)}.`] : []),
    ].join(" "),
  ];
}

/** `most`: the longest that a list may be. */
export function comparisonDocument(comparison: RunComparison, most: number): TableDocument {
  const { old, new: now, warnings } = comparison;
  const settings = Object.keys({ ...old.settings, ...now.settings }).filter(
    (key) => !sameJson(old.settings[key], now.settings[key]),
  );
  return {
    title: `${now.log} against ${old.log}`,
    summary: summaryOf(comparison),
    notes: settings.length > 0 ? [`The agent's settings differ in ${joinWords(settings)}.`] : [],
    warnings,
    tables: [
      verdictsTable(comparison),
      shiftsTable("Regressions", comparison.regressions, most),
      apartTable("Not scored", comparison.unscored, most),
      shiftsTable("Improvements", comparison.improvements, most),
      apartTable("Changed overlays", comparison.changed, most),
      apartTable("New overlays", comparison.added, most),
      apartTable("Removed overlays", comparison.removed, most),
    ].filter(({ rows }) => rows.length > 0),
  };
}
