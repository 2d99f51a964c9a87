import { render } from "preact";
import { useState } from "preact/hooks";
import type { TimelineModel } from "../messages";
import { Charts } from "./charts";
import { FlightView } from "./flight-map";
import { send } from "./host";
import "./pictures.css";
import { Scores, Working } from "./scores";
import "./timeline.css";
import { TurnDetail } from "./turn-detail";
import { TurnGrid } from "./turn-grid";

function Timeline({ model }: { model: TimelineModel }) {
  const [chosen, choose] = useState<number>();
  const selected = Math.min(chosen ?? model.firstTurn, model.turns.length);
  const select = (turn: number) => {
    choose(turn);
    send({ type: "reveal", turn });
  };
  const props = { model, selected, onSelect: select };
  return (
    <main>
      <header>
        <h1>
          {model.episode} <span class="muted">{model.overlay.name}</span>
        </h1>
        <button class="secondary" onClick={() => send({ type: "compare" })}>
          Compare Agents…
        </button>
      </header>
      <p class="notice" role="status">
        {model.notice}
      </p>
      <div class={model.notice ? "outdated" : undefined}>
        <TurnGrid {...props} />
        <div class="pictures">
          <FlightView {...props} />
          <Charts {...props} />
        </div>
        <TurnDetail model={model} turn={selected} />
        <Scores model={model} />
        <Working model={model} />
      </div>
    </main>
  );
}

window.addEventListener("message", ({ data: model }: MessageEvent<TimelineModel | null>) => {
  const empty = <p class="muted">Evaluate an episode to see its timeline.</p>;
  render(model ? <Timeline key={model.overlay.uri} model={model} /> : empty, document.body);
});
send({ type: "ready" });
