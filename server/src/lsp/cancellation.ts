import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver/node";
import { finishInSlices, type Steps } from "../workspace/steps";

/** Runs a request's long work in slices, and gives up when the client does. */
export async function untilCancelled<Result>(steps: Steps<Result>, token: CancellationToken): Promise<Result> {
  const controller = new AbortController();
  const listener = token.onCancellationRequested(() =>
    controller.abort(new ResponseError(LSPErrorCodes.RequestCancelled, "The request was cancelled.")),
  );
  try {
    return await finishInSlices(steps, controller.signal);
  } finally {
    listener.dispose();
  }
}
