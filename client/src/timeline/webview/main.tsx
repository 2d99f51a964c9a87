import { render } from "preact";
import { useState } from "preact/hooks";
import type { TimelineModel } from "../messages";
import { send } from "./host";
import { Scores, Working } from "./scores";
import "./timeline.css";
import { TurnDetail } from "./turn-detail";
import { TurnGrid } from "./turn-grid";

function Timeline({ model }: { model: TimelineModel }) {
  const [chosen, choose] = useState<number>();
  const onset = Math.min(...model.events.map((event) => event.startTurn));
  const selected = Math.min(chosen ?? onset, model.turns.length);
  const select = (turn: number) => {
    choose(turn);
    send({ type: "reveal", turn });
  };
  return (
    <main>
      <header>
        <h1>
          {model.episode} <span class="muted">{model.overlay}</span>
        </h1>
        <button class="secondary" onClick={() => send({ type: "compare" })}>
          Compare Agents…
        </button>
      </header>
      <p class="notice" role="status">
        {model.notice}
      </p>
      <div class={model.notice ? "outdated" : undefined}>
        <TurnGrid model={model} selected={selected} onSelect={select} />
        <Scores model={model} />
        <TurnDetail model={model} turn={selected} />
        <Working model={model} />
      </div>
    </main>
  );
}

window.addEventListener("message", ({ data: model }: MessageEvent<TimelineModel | null>) => {
  const empty = <p class="muted">Evaluate an episode to see its timeline.</p>;
  render(model ? <Timeline key={model.overlay} model={model} /> : empty, document.body);
});
send({ type: "ready" });
