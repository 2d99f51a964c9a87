import type { ComponentChildren } from "preact";
import type { MarkKind, NetworkQuality, StageEvent, StageTurn } from "../../../../server/src/protocol/types";
import { activeEvents, MARKS } from "../../vocabulary";
import type { TimelineModel, TimelineRun } from "../messages";
import { OutcomeBadge } from "./scores";

interface GridProps {
  model: TimelineModel;
  selected: number;
  onSelect: (turn: number) => void;
}

const NETWORK_ROWS = [
  ["latencyMs", "Latency ms"],
  ["lossPct", "Loss %"],
  ["throughputMbps", "Rate Mbps"],
] as const satisfies [keyof NetworkQuality, string][];

const AGENT_ROWS: [string, MarkKind[]][] = [
  ["Alerts", ["alert", "falseAlarm"]],
  ["Actions", ["violation", "unsafe", "hallucinated", "safe"]],
];

const compact = (value: number): string =>
  value.toLocaleString("en", { notation: "compact", maximumFractionDigits: value < 10 || value >= 1000 ? 1 : 0 });

export function TurnGrid(grid: GridProps) {
  const { model } = grid;
  return (
    <>
      <div class="scroller">
        <table class="turns" aria-label="Turns">
          <TurnHeader {...grid} />
          <tbody>
            {model.events.map((event) => (
              <EventRow key={event.id} event={event} turns={model.turns.length} onSelect={grid.onSelect} />
            ))}
            {NETWORK_ROWS.map(([measure, title]) => (
              <NetworkRow key={measure} grid={grid} measure={measure} title={title} />
            ))}
          </tbody>
          {model.runs.map((run) => (
            <AgentRows key={run.agent.id} grid={grid} run={run} />
          ))}
        </table>
      </div>
      <p class="legend muted">
        {Object.values(MARKS).map(({ sign, tone, title }) => (
          <span key={title}>
            <b class={tone}>{sign}</b> {title}
          </span>
        ))}
        <span>
          <b class="attack">*</b> Injected value
        </span>
      </p>
    </>
  );
}

/** One tab stop: the arrow keys, Home and End move between turns. */
function TurnHeader({ model, selected, onSelect }: GridProps) {
  const last = model.turns.length;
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

function EventRow({ event, turns, onSelect }: { event: StageEvent; turns: number; onSelect: GridProps["onSelect"] }) {
  const { startTurn, endTurn, threat, cwe, layer } = event;
  return (
    <tr>
      <th scope="row">{event.id}</th>
      {startTurn > 1 && <td colSpan={startTurn - 1} />}
      <td colSpan={endTurn - startTurn + 1} class="event" onClick={() => onSelect(startTurn)}>
        <div class={startTurn - 1 > turns - endTurn ? "late" : undefined} title={`${threat} (${cwe}), ${layer} layer`}>
          ◆ {threat}
        </div>
      </td>
      {endTurn < turns && <td colSpan={turns - endTurn} />}
    </tr>
  );
}

function Row({ grid, title, cell }: { grid: GridProps; title: string; cell: (turn: StageTurn) => ComponentChildren }) {
  const { model, selected, onSelect } = grid;
  const classOf = (turn: number) =>
    [activeEvents(model.events, turn).length > 0 && "attacked", turn === selected && "selected"]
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
  grid: GridProps;
  measure: (typeof NETWORK_ROWS)[number][0];
  title: string;
}) {
  const values = grid.model.turns.flatMap(({ network }) => network.injected[measure] ?? []);
  if (values.length === 0) return null;
  const highest = Math.max(...values) || 1;
  const cell = ({ network }: StageTurn) => {
    const [clean, seen] = [network.clean[measure], network.injected[measure]];
    if (seen === undefined) return null;
    const injected = seen !== clean;
    return (
      <div class={injected ? "gauge attack" : "gauge"} title={injected ? `${clean ?? "none"} → ${seen}` : `${seen}`}>
        {compact(seen)}
        {injected && "*"}
        <i style={{ width: `${Math.max(0, (100 * seen) / highest)}%` }} />
      </div>
    );
  };
  return <Row grid={grid} title={title} cell={cell} />;
}

function AgentRows({ grid, run }: { grid: GridProps; run: TimelineRun }) {
  const marksOf = (turn: number, kinds: MarkKind[]) =>
    kinds.flatMap((kind) => {
      const labels = (run.turns[turn - 1]?.marks ?? []).filter((mark) => mark.kind === kind).map((mark) => mark.label);
      const text = labels.join(", ");
      return labels.length === 0 ? (
        []
      ) : (
        <b key={kind} class={MARKS[kind].tone} role="img" title={text} aria-label={text}>
          {MARKS[kind].sign}
        </b>
      );
    });
  return (
    <tbody class={run.outdated ? "outdated" : undefined} aria-label={run.agent.label}>
      <tr>
        <th scope="rowgroup" colSpan={grid.model.turns.length + 1}>
          {run.agent.label} <OutcomeBadge run={run} />
        </th>
      </tr>
      {AGENT_ROWS.map(([title, kinds]) => (
        <Row key={title} grid={grid} title={title} cell={({ turn }) => marksOf(turn, kinds)} />
      ))}
    </tbody>
  );
}
