import {
  FailedTries,
  type FailedTry,
  ImagesUnsupported,
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
} from '../engine/model.js';
import { seconds, withDeadline } from './deadline.js';

/** A model with its provider's slug, which errors quote. */
export interface NamedModel {
  name: string;
  model: Model;
}

const MAX_PATIENCE_MS = 25_000;

/** What all models but the last may use between them, of a turn's 60 s. */
const SHARED_PATIENCE_MS = 40_000;

/** Asks each model in order until one answers. All but the last get `patienceMs` to do so. */
export function fallbackChain(
  models: NamedModel[],
  patienceMs = Math.min(MAX_PATIENCE_MS, SHARED_PATIENCE_MS / Math.max(1, models.length - 1)),
): Model {
  // A turn asks several times under one signal, and cannot afford to wait out the same hang each time. So a
  // model that failed goes to the back until that turn ends.
  const orderByTurn = new WeakMap<AbortSignal, NamedModel[]>();

  function askPatiently(model: Model, request: ModelRequest): Promise<ModelReply> {
    const failed = new FailedTries();
    const onFailedTry = (failedTry: FailedTry): void => {
      failed.add(failedTry);
      request.onFailedTry?.(failedTry);
    };
    const expired = () => new ModelError(failed.endingIn(`it gave no answer in ${seconds(patienceMs)}`));
    return withDeadline(request.signal, patienceMs, expired, (signal) =>
      model.complete({ ...request, signal, onFailedTry }),
    );
  }

  return {
    async complete(request) {
      const order = orderByTurn.get(request.signal) ?? models;
      const failures: string[] = [];
      let noneCanSee = order.length > 0;

      for (const [index, { name, model }] of order.entries()) {
        try {
          const isLast = index === order.length - 1;
          const reply = await (isLast ? model.complete(request) : askPatiently(model, request));
          if (index === 0) return reply;

          orderByTurn.set(request.signal, [...order.slice(index), ...order.slice(0, index)]);
          const answered = reply.warning ? `${name} answered, but ${reply.warning}` : `${name} answered`;
          return { ...reply, warning: [...failures, answered].join(' | ') };
        } catch (error) {
          request.signal.throwIfAborted();
          if (!(error instanceof ModelError)) throw error;
          noneCanSee &&= error instanceof ImagesUnsupported;
          failures.push(`${name} failed: ${error.message}`);
        }
      }
      if (noneCanSee) throw new ImagesUnsupported(failures.join(' | '));
      throw new ModelError(failures.join(' | ') || 'there is no model provider to ask; add one');
    },
  };
}
