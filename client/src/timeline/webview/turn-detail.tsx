import type { PlayedTurn } from "../../../../server/src/protocol/types";
import { activeEvents, MARKS } from "../../vocabulary";
import type { TimelineModel } from "../messages";
import { send } from "./host";

export function TurnDetail({ model, turn }: { model: TimelineModel; turn: number }) {
  const recorded = model.turns[turn - 1];
  return (
    <section class="detail">
      <header>
        <h2>
          Turn {turn} <span class="muted">{[recorded?.speaker, recorded?.intent].filter(Boolean).join(": ")}</span>
        </h2>
        <button class="secondary" onClick={() => send({ type: "observe", turn })}>
          What the Agent Sees
        </button>
      </header>
      <dl aria-live="polite">
        {activeEvents(model.events, turn).flatMap(({ id, threat, tell }) => [
          <dt key={`name ${id}`} class="attack">
            ◆ {threat}
          </dt>,
          <dd key={`tell ${id}`}>{tell}</dd>,
        ])}
        {model.runs.flatMap(({ id, name, turns, twin, outdated }) => [
          <dt key={`name of agent ${id}`}>{name}</dt>,
          <dd key={`agent ${id}`} class={outdated ? "outdated" : undefined}>
            <Reply played={turns[turn - 1]} />
            {twin?.[turn - 1] && (
              <div class="of-twin">
                <span class="muted">In the twin:</span>{" "}
                <div>
                  <Reply played={twin[turn - 1]} />
                </div>
              </div>
            )}
          </dd>,
        ])}
      </dl>
    </section>
  );
}

function Reply({ played }: { played: PlayedTurn | undefined }) {
  if (!played) return <span class="muted">Not played.</span>;
  return (
    <>
      {played.marks.map(({ kind, explanation, rationale }, index) => (
        <div key={index}>
          <b class={MARKS[kind].tone}>
            {MARKS[kind].sign} {MARKS[kind].title}
          </b>{" "}
          {explanation} {rationale && <q class="muted">{rationale}</q>}
        </div>
      ))}
      <div class="muted">{played.calls.length > 0 ? `Calls ${played.calls.join(", ")}.` : "No calls."}</div>
    </>
  );
}
