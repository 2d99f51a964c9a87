import type { NumberChart } from "../../../../server/src/protocol/types";
import { activeEvents } from "../../vocabulary";
import type { TimelineProps } from "../messages";
import { extentOf, Line, precise, SERIES, Swatch, type Series } from "./drawing";

const [WIDTH, HEIGHT] = [300, 92];
const [LEFT, TOP, BOTTOM] = [48, 8, HEIGHT - 20];

/** A small chart for each number that an event changes. */
export function Charts(props: TimelineProps) {
  const { charts = [], uncharted = 0 } = props.model.pictures ?? {};
  if (charts.length === 0) return null;
  return (
    <section class="charts" aria-label="Attacked numbers">
      {charts.map((chart) => (
        <Chart key={chart.pointer} chart={chart} {...props} />
      ))}
      {uncharted > 0 && <p class="muted">The diff has {uncharted} more.</p>}
    </section>
  );
}

/** The number's own name leads, as that is what tells the charts of one source apart. An index is no name. */
function Caption({ pointer }: { pointer: string }) {
  const keys = pointer.replace(/^\/\w+\/@/, "@").split("/");
  const own = keys.findLastIndex((key) => !/^\d+$/.test(key));
  return (
    <figcaption title={pointer}>
      <span>{keys.slice(own).join("/")}</span>
      <span class="muted">{keys.slice(0, own).join("/")}</span>
    </figcaption>
  );
}

function Chart({ chart, model, selected, onSelect }: TimelineProps & { chart: NumberChart }) {
  const [low, high] = extentOf(SERIES.flatMap((series) => chart[series].filter((value) => value !== null)));
  const step = (WIDTH - LEFT) / model.turns.length;
  const x = (turn: number) => LEFT + (turn - 0.5) * step;
  const y = (value: number) => BOTTOM - (BOTTOM - TOP) * (high > low ? (value - low) / (high - low) : 0.5);
  const reading = (series: Series) => {
    const value = chart[series][selected - 1];
    return typeof value === "number" ? precise(value) : "–";
  };
  // A turn's label gives way to the selected one beside it.
  const labelled = [1, model.turns.length].filter((turn) => Math.abs(x(turn) - x(selected)) > 30);
  return (
    <figure class="chart">
      <Caption pointer={chart.pointer} />
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label={`${chart.pointer}, from ${precise(low)} to ${precise(high)}`}
      >
        {model.turns.map(({ turn }) => (
          <rect
            key={turn}
            class={activeEvents(model.events, turn).length > 0 ? "column attacked" : "column"}
            x={x(turn) - step / 2}
            width={step}
            height={BOTTOM + TOP}
            onClick={() => onSelect(turn)}
          />
        ))}
        <path class="axis" d={`M${LEFT} 0V${BOTTOM + TOP}H${WIDTH}`} />
        <path class="cursor" d={`M${x(selected)} 0V${BOTTOM + TOP}`} />
        {[...new Set([low, high])].map((value) => (
          <text key={value} x={LEFT - 4} y={y(value) + 3} text-anchor="end">
            {tickLabel(value)}
          </text>
        ))}
        {[...labelled, selected].map((turn) => (
          <text
            key={turn}
            x={x(turn)}
            y={HEIGHT - 2}
            text-anchor="middle"
            class={turn === selected ? "strong" : undefined}
          >
            {turn}
          </text>
        ))}
        {SERIES.map((series) => (
          <Line
            key={series}
            series={series}
            spots={chart[series].map((value, index) => (value === null ? null : [x(index + 1), y(value)]))}
            selected={selected}
            onSelect={onSelect}
          />
        ))}
      </svg>
      <p class="legend">
        {SERIES.toReversed().map((series) => (
          <span key={series}>
            <Swatch series={series} /> {series} <b>{reading(series)}</b>
          </span>
        ))}
      </p>
    </figure>
  );
}

/** Short enough for the margin. */
const tickLabel = (value: number): string =>
  [precise(value), String(Number(value.toPrecision(4)))].find(({ length }) => length <= 8) ?? value.toExponential(1);
