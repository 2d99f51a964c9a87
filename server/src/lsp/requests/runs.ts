import { storedTurnsOf } from "../../agents/replay";
import { stampOf, type SetupView } from "../../features/preview";
import type { LoadedScenario } from "../../project/load-scenario";
import type { Recording, RunView } from "../../protocol/types";
import { disclosureOf, type Disclosure } from "../../simulation/disclosure";
import { fingerprintOf, identityOf } from "../../simulation/identity";
import { errorOf, type JudgedTurn, type Run, type Twin } from "../../simulation/result";
import { describeTurn } from "./marks";
import { describeVerdict } from "./verdict";

/** What a run shows, and what it was played on. */
export function describeRun(loaded: LoadedScenario, agent: RunView["agent"], run: Run, setup?: SetupView): RunView {
  const { scenario } = loaded;
  const describe = (turn: JudgedTurn) => describeTurn(scenario, turn);
  return {
    agent,
    fingerprint: fingerprintOf(identityOf(scenario)),
    setup,
    stamp: setup && stampOf(loaded, setup),
    turns: run.turns.map(describe),
    twin: run.status === "control" ? undefined : run.twin?.turns.map(describe),
    verdict: describeVerdict(loaded, run),
  };
}

/** The run of an agent that could not be started. */
export const unplayedRun = ({ message }: Error): Run => ({ status: "error", error: message, fatal: true, turns: [] });

/** An agent as a run names it: with `notes`, and with a disclosure that is not the overlay's own. */
export function nameInRun(
  { scenario }: LoadedScenario,
  { id, label }: RunView["agent"],
  disclosure: Disclosure,
  notes: readonly string[] = [],
): RunView["agent"] {
  const all = disclosure === disclosureOf(scenario.overlay) ? notes : [...notes, `disclosure ${disclosure}`];
  return { id, label, note: all.join(", ") || undefined };
}

const repliesOf = ({ turns, filter }: Pick<Twin, "turns" | "filter">) =>
  storedTurnsOf({ turns: turns.map(({ reply }) => ({ reply })), filter });

/** Undefined for a run that has no verdict to judge anew. */
export const recordingOf = (run: Run, disclosure: Disclosure): Recording | undefined =>
  run.status === "scored" && !errorOf(run)
    ? { disclosure, attack: repliesOf(run), twin: run.twin ? repliesOf(run.twin) : undefined }
    : undefined;
