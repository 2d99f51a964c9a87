import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../../../base/wording";
import { AgentError, type Supervision, type Wait } from "../../../simulation/agent";
import { RateLimited, type ChatModel } from "../../chat";
import { Crowded, LONGEST_WAIT_MS } from "./failure";

const FIRST_HOLD_MS = 1000;
const LONGEST_HOLD_MS = 30_000;

interface OpenRequest {
  /** How often the limit had been lowered when it was sent. Those that were sent together lower it once. */
  round: number;
  /** The most requests that were open at once while it was. */
  crowd: number;
}

/**
 * Sends no faster than the endpoint allows. A rate limit holds back every request and halves how many are open at once,
 * and answers raise that slowly again. A server whose context is too small for them all gets fewer for good.
 */
export function throttled(model: ChatModel): ChatModel {
  const open = new Set<OpenRequest>();
  const events = new EventEmitter().setMaxListeners(0);
  let [limit, ceiling, round] = [Infinity, Infinity, 0];
  let hold: { until: number; wait: Wait } | undefined;
  /** Since the last answer. */
  let refusals: { since: number; rounds: number } | undefined;

  const atATime = () => `${count(Math.floor(limit), "request")} at a time`;

  async function admit({ signal, onWait }: Supervision): Promise<OpenRequest> {
    for (let told: Wait | undefined; ;) {
      if (hold && Date.now() < hold.until) {
        if (told !== hold.wait) onWait?.(hold.wait);
        told = hold.wait;
        await sleep(hold.until - Date.now(), undefined, { signal });
      } else if (open.size >= Math.floor(limit)) await once(events, "closed", { signal });
      else break;
    }
    const request = { round, crowd: 0 };
    for (const each of open.add(request)) each.crowd = Math.max(each.crowd, open.size);
    return request;
  }

  /** False if another request of its round has done so already. */
  function lowerAfter(request: OpenRequest): boolean {
    if (request.round !== round) return false;
    limit = Math.max(1, Math.floor(Math.min(limit, request.crowd) / 2));
    round++;
    return true;
  }

  function holdAfter(request: OpenRequest, { message, waitMs }: RateLimited): void {
    const now = Date.now();
    refusals ??= { since: now, rounds: 0 };
    if (now - refusals.since > LONGEST_WAIT_MS)
      throw new AgentError(`${message} It has refused every request for ${LONGEST_WAIT_MS / 60_000} minutes.`, {
        fatal: true,
      });
    const backoff = lowerAfter(request) ? Math.min(LONGEST_HOLD_MS, FIRST_HOLD_MS * 2 ** refusals.rounds++) : 0;
    const ms = waitMs || backoff;
    if (hold && now + ms < hold.until + FIRST_HOLD_MS && backoff === 0) hold.until = Math.max(hold.until, now + ms);
    else if (ms > 0) {
      const seconds = Math.ceil(ms / 1000);
      const wait = {
        seconds,
        message: `The endpoint is limiting requests. Waiting ${seconds} s, then sending ${atATime()}.`,
      };
      hold = { until: Math.max(hold?.until ?? 0, now + ms), wait };
    }
  }

  return async (messages, options = {}) => {
    for (;;) {
      const request = await admit(options);
      try {
        const completion = await model(messages, options);
        if (request.round === round) [limit, refusals] = [Math.min(ceiling, limit + 1 / (2 * limit)), undefined];
        return completion;
      } catch (error) {
        if (error instanceof RateLimited) holdAfter(request, error);
        // Our own parallel requests were the cause, so this is no retry.
        if (!(error instanceof Crowded) || request.crowd === 1) throw error;
        if (lowerAfter(request)) {
          ceiling = limit;
          options.onWait?.({
            seconds: 0,
            message: `The server's context is too small for parallel requests. Sending ${atATime()}.`,
          });
        }
      } finally {
        open.delete(request);
        events.emit("closed");
      }
    }
  };
}
