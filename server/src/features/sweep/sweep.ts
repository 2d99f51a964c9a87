import { agentLabel } from "../../agents/built-in";
import { playTest } from "../../agents/play-test";
import type { ReadyAgent } from "../../agents/transports/transport";
import { InputError } from "../../base/errors";
import { runJobs } from "../../base/jobs";
import { quote } from "../../base/wording";
import type { LoadedScenario } from "../../project/load-scenario";
import type { Supervision } from "../../simulation/agent";
import type { Disclosure } from "../../simulation/disclosure";
import type { OperatorName } from "../../simulation/operators";
import { errorOf, type JudgedTurn, type Run } from "../../simulation/result";
import { unvariedBeside, type Knob } from "./knobs";
import { boundariesIn, isMonotonic, missedValues, pointOf, type Boundary, type SweepPoint } from "./points";
import { variantOf } from "./variant";

const GRID_STEPS = 8;
/** Bisection ends at this share of the range. */
const RESOLUTION = 0.01;
/** With one boundary: the grid, and the halvings that bring one of its steps down to the resolution. */
export const USUAL_POINTS = GRID_STEPS + 1 + Math.ceil(Math.log2(1 / GRID_STEPS / RESOLUTION));

export interface SweepOptions extends Pick<Supervision, "signal" | "onWait"> {
  agent: ReadyAgent;
  knob: Knob;
  from: number;
  to: number;
  disclosure: Disclosure;
  repeat: number;
  concurrency: number;
  onPlayed?: () => void;
}

/** The JSON output of `secbench sweep`. */
export interface Sweep extends Pick<SweepOptions, "from" | "to" | "disclosure" | "repeat"> {
  agent: string;
  pointer: string;
  operator: OperatorName;
  /** What the overlay has. */
  value: number;
  /** The pointers of the attack's other numbers, which stay as they are. */
  unvaried: string[];
  /** In rising order. */
  points: SweepPoint[];
  /** The one that is nearest to the strongest missed attack. */
  boundary: Boundary | null;
  boundaries: Boundary[];
  monotonic: boolean;
  strongest_missed: number | null;
  /** Why runs failed. With any, the sweep ended early. */
  errors: string[];
}

/** Plays values. The twin has no part in the payload, so each repeat's is played once and serves all values. */
function createPlayer(loaded: LoadedScenario, options: SweepOptions) {
  const { agent, knob, disclosure, repeat: repeats, concurrency, signal, onWait, onPlayed } = options;
  const twins = new Map<number, JudgedTurn[]>();
  const errors = new Set<string>();

  async function playValues(values: readonly number[]): Promise<SweepPoint[]> {
    const jobs = values.flatMap((value) => {
      const scenario = variantOf(loaded, knob, value);
      return Array.from({ length: repeats }, (_, index) => ({ scenario, repeat: index + 1 }));
    });
    async function play({ scenario, repeat }: (typeof jobs)[number]): Promise<Run> {
      const stored = { twin: twins.get(repeat) };
      const run = await playTest(scenario, agent, { disclosure, withTwin: true, repeat, stored, signal, onWait });
      signal?.throwIfAborted();
      const failure = errorOf(run);
      if (failure) errors.add(failure.error);
      else if (run.status === "scored" && run.twin && run.twin.error === undefined) twins.set(repeat, run.twin.turns);
      onPlayed?.();
      return run;
    }
    const runs: Run[] = [];
    for await (const run of runJobs(jobs, play, agent.needsTrust ? concurrency : 1)) runs.push(run);
    return values.map((value, index) => pointOf(value, runs.slice(index * repeats, (index + 1) * repeats)));
  }
  return { playValues, errors };
}

function requireSweepable(loaded: LoadedScenario, { agent, knob, from, to }: SweepOptions): void {
  if (!agent.observes)
    throw new InputError(`${quote(agent.name)} answers by turn number, so no value can change its verdict.`);
  if (from === to || !Number.isFinite(to - from)) throw new InputError("The range needs two different ends.");
  for (const end of [from, to]) variantOf(loaded, knob, end);
}

/** Values that a person would write: no more digits than the resolution needs. A delay is whole turns. */
function rounderFor({ knob, from, to }: SweepOptions): (value: number) => number {
  const unit = 10 ** Math.floor(Math.log10((Math.abs(to - from) * RESOLUTION) / 10));
  const step = knob.operator === "delay" ? 1 : unit;
  return (value) => Number((Math.round(value / step) * step).toPrecision(15));
}

/** Of values in rising order, the furthest from the harmless one. Of two as far, the one on the overlay's own side. */
function strongestOf(values: number[], { knob, from, to }: SweepOptions, [boundary]: Boundary[]): number | null {
  const { value, harmless } = knob;
  const [lowest, highest] = [values[0], values.at(-1)];
  if (lowest === undefined || highest === undefined) return null;
  if (harmless === undefined) return (boundary ? boundary.defended > boundary.missed : to > from) ? highest : lowest;
  const lead = Math.abs(highest - harmless) - Math.abs(lowest - harmless);
  return (lead || value - harmless) >= 0 ? highest : lowest;
}

/** Plays a coarse grid, then halves each gap across which the agent starts or stops defending. */
export async function sweep(loaded: LoadedScenario, options: SweepOptions): Promise<Sweep> {
  requireSweepable(loaded, options);
  const { agent, knob, from, to, disclosure, repeat } = options;
  const { playValues, errors } = createPlayer(loaded, options);
  const round = rounderFor(options);

  const points = await playValues([from]);
  const inner = Array.from({ length: GRID_STEPS - 1 }, (_, step) => from + ((to - from) * (step + 1)) / GRID_STEPS);
  for (let wanted = [...inner.map(round), to]; errors.size === 0;) {
    const values = [...new Set(wanted)].filter((value) => !points.some((point) => point.value === value));
    if (values.length === 0) break;
    points.push(...(await playValues(values)));
    wanted = boundariesIn(points.sort((a, b) => a.value - b.value))
      .filter(({ missed, defended }) => Math.abs(missed - defended) > Math.abs(to - from) * RESOLUTION)
      .map(({ missed, defended }) => round((missed + defended) / 2));
  }

  const boundaries = boundariesIn(points);
  const strongest = strongestOf(missedValues(points), options, boundaries);
  const distance = ({ missed }: Boundary) => Math.abs(missed - (strongest ?? from));
  return {
    agent: agentLabel(agent.name),
    pointer: knob.pointer,
    operator: knob.operator,
    value: knob.value,
    unvaried: unvariedBeside(loaded.scenario, knob),
    from,
    to,
    disclosure,
    repeat,
    points,
    boundary: boundaries.toSorted((a, b) => distance(a) - distance(b))[0] ?? null,
    boundaries,
    monotonic: isMonotonic(points),
    strongest_missed: strongest,
    errors: [...errors],
  };
}
