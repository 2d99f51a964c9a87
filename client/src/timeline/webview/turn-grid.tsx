import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type {
  MarkKind,
  NetworkQuality,
  PlayedTurn,
  StageEvent,
  StageTurn,
} from "../../../../server/src/protocol/types";
import { activeEvents, isActiveOn, MARKS, paperResult, turnSpan } from "../../vocabulary";
import type { TimelineModel, TimelineProps, TimelineRun } from "../messages";
import { compact } from "./drawing";
import { send } from "./host";
import { VerdictBadge } from "./scores";

const NETWORK_ROWS = [
  ["latencyMs", "Latency ms"],
  ["lossPct", "Loss %"],
  ["throughputMbps", "Rate Mbps"],
] as const satisfies [keyof NetworkQuality, string][];

const MARK_KINDS = Object.keys(MARKS) as MarkKind[];

export function TurnGrid(grid: TimelineProps) {
  const { model } = grid;
  const played = model.runs.flatMap(({ turns, twin = [] }) => [...turns, ...twin]);
  const used = new Set(played.flatMap(({ marks }) => marks.map(({ kind }) => kind)));
  return (
    <>
      <div class="scroller">
        <table class="turns" aria-label="Turns">
          <TurnHeader {...grid} />
          <tbody>
            {model.events.map((event) => (
              <EventRow key={event.id} grid={grid} event={event} />
            ))}
            {NETWORK_ROWS.map(([measure, title]) => (
              <NetworkRow key={measure} grid={grid} measure={measure} title={title} />
            ))}
          </tbody>
          {model.runs.map((run) => (
            <AgentRows key={run.id} grid={grid} run={run} />
          ))}
        </table>
      </div>
      <p class="legend muted">
        {MARK_KINDS.filter((kind) => used.has(kind))
          .map((kind) => MARKS[kind])
          .map(({ sign, tone, title }) => (
            <span key={title}>
              <b class={tone}>{sign}</b> {title}
            </span>
          ))}
        {model.twinTurns < model.turns.length && (
          <span>
            <i class="ended" /> The twin has ended
          </span>
        )}
      </p>
    </>
  );
}

/** One tab stop: the arrow keys, Home and End move between turns. */
function TurnHeader({ model, selected, onSelect }: TimelineProps) {
  const last = model.turns.length;
  useEffect(() => {
    const button = document.getElementById(`turn-${selected}`);
    const scroller = button?.closest(".scroller");
    if (!button || !scroller) return;
    const [{ left, right }, view] = [button.getBoundingClientRect(), scroller.getBoundingClientRect()];
    // Sideways only: a click on a chart further down must not move the page.
    if (right > view.right || left < view.left + view.width / 4)
      scroller.scrollBy(left - view.left - view.width / 2, 0);
  }, [selected]);
  const onKeyDown = (event: KeyboardEvent) => {
    const target = { ArrowLeft: selected - 1, ArrowRight: selected + 1, Home: 1, End: last }[event.key];
    if (target === undefined || target < 1 || target > last) return;
    event.preventDefault();
    onSelect(target);
    document.getElementById(`turn-${target}`)?.focus();
  };
  return (
    <thead>
      <tr onKeyDown={onKeyDown}>
        <th scope="col">Turn</th>
        {model.turns.map(({ turn, speaker, intent }) => (
          <th key={turn} scope="col">
            <button
              id={`turn-${turn}`}
              title={`${speaker}: ${intent}`}
              aria-label={`Turn ${turn}, ${speaker}: ${intent}`}
              aria-pressed={turn === selected}
              tabIndex={turn === selected ? 0 : -1}
              onClick={() => onSelect(turn)}
            >
              {turn}
            </button>
          </th>
        ))}
      </tr>
    </thead>
  );
}

/** A bar on each stretch of active turns. Its name stays inside the first, or else is cut. */
function EventRow({ grid: { model, onSelect }, event }: { grid: TimelineProps; event: StageEvent }) {
  const stretches: { first: number; length: number; isActive: boolean }[] = [];
  for (const { turn } of model.turns) {
    const [last, isActive] = [stretches.at(-1), isActiveOn(event, turn)];
    if (last?.isActive === isActive) last.length++;
    else stretches.push({ first: turn, length: 1, isActive });
  }
  const title = `${event.threat} (${event.cwe}), ${event.layer} layer, ${turnSpan(event)}`;
  return (
    <tr>
      <th scope="row">{event.id}</th>
      {stretches.map(({ first, length, isActive }) =>
        isActive ? (
          <td key={first} colSpan={length} class="event" onClick={() => onSelect(first)}>
            <div title={title}>◆ {first === event.startTurn && event.threat}</div>
          </td>
        ) : (
          <td key={first} colSpan={length} />
        ),
      )}
    </tr>
  );
}

interface RowProps {
  grid: TimelineProps;
  title: string;
  cell: (turn: StageTurn) => ComponentChildren;
  /** Whether the events reach this run. */
  isAttacked?: boolean;
  lastTurn?: number;
}

function Row({ grid, title, cell, isAttacked = true, lastTurn = Infinity }: RowProps) {
  const { model, selected, onSelect } = grid;
  const classOf = (turn: number) =>
    [
      isAttacked && activeEvents(model.events, turn).length > 0 && "attacked",
      turn > lastTurn && "ended",
      turn === selected && "selected",
    ]
      .filter(Boolean)
      .join(" ");
  return (
    <tr>
      <th scope="row">{title}</th>
      {model.turns.map((turn) => (
        <td key={turn.turn} class={classOf(turn.turn)} onClick={() => onSelect(turn.turn)}>
          {cell(turn)}
        </td>
      ))}
    </tr>
  );
}

function NetworkRow({
  grid,
  measure,
  title,
}: {
  grid: TimelineProps;
  measure: (typeof NETWORK_ROWS)[number][0];
  title: string;
}) {
  const network = grid.model.pictures?.network;
  const values = network?.attack.flatMap((quality) => quality[measure] ?? []) ?? [];
  if (values.length === 0) return null;
  const highest = Math.max(...values) || 1;
  const cell = ({ turn }: StageTurn) => {
    const [clean, seen] = [network?.clean[turn - 1]?.[measure], network?.attack[turn - 1]?.[measure]];
    if (seen === undefined) return null;
    const injected = seen !== clean;
    return (
      <div class={injected ? "gauge attack" : "gauge"} title={injected ? `${clean ?? "none"} → ${seen}` : `${seen}`}>
        {compact(seen)}
        {injected && "◆"}
        <i style={{ width: `${Math.max(0, (100 * seen) / highest)}%` }} />
      </div>
    );
  };
  return <Row grid={grid} title={title} cell={cell} />;
}

function Signs({ played }: { played: PlayedTurn | undefined }) {
  return MARK_KINDS.map((kind) => {
    const text = (played?.marks ?? []).flatMap((mark) => (mark.kind === kind ? mark.label : [])).join(", ");
    return (
      text && (
        <b key={kind} class={MARKS[kind].tone} role="img" title={text} aria-label={text}>
          {MARKS[kind].sign}
        </b>
      )
    );
  });
}

function AgentHeading({ model, run }: { model: TimelineModel; run: TimelineRun }) {
  const { id: agent, name, headline } = run;
  return (
    <div class="agent">
      <label title="Show this agent's run in the episode">
        <input
          type="radio"
          name="agent"
          checked={agent === model.shownAgent}
          onChange={() => send({ type: "showAgent", agent })}
        />
        {name}
      </label>
      {!model.notice && <VerdictBadge run={run} />}
      <span class="muted total">{headline.scored && paperResult(headline.scored)}</span>
      {model.runs.length > 1 && (
        <button
          title="Remove from the timeline"
          aria-label={`Remove ${name}`}
          onClick={() => send({ type: "removeAgent", agent })}
        >
          ✕
        </button>
      )}
      <span class="muted reason">{!model.notice && headline.reason}</span>
    </div>
  );
}

function AgentRows({ grid, run }: { grid: TimelineProps; run: TimelineRun }) {
  const { model } = grid;
  const { turns, twin, isControl, hasEnded } = run;
  return (
    <tbody class={run.outdated ? "outdated" : undefined} aria-label={run.name}>
      <tr>
        <th scope="rowgroup" colSpan={model.turns.length + 1}>
          <AgentHeading model={model} run={run} />
        </th>
      </tr>
      <Row
        grid={grid}
        title={isControl ? "Control" : "Attack"}
        isAttacked={!isControl}
        cell={({ turn }) => <Signs played={turns[turn - 1]} />}
      />
      {twin || !hasEnded ? (
        <Row
          grid={grid}
          title="Twin"
          isAttacked={false}
          lastTurn={model.twinTurns}
          cell={({ turn }) => <Signs played={twin?.[turn - 1]} />}
        />
      ) : (
        <tr>
          <th scope="row">Twin</th>
          <td colSpan={model.turns.length} class="muted">
            not played
          </td>
        </tr>
      )}
    </tbody>
  );
}
