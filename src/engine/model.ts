/** What the engine needs from a language model. `src/model` provides it. */
export interface Model {
  /** Rejects with a `ModelError`, or with the signal's reason once it fires. */
  complete(request: ModelRequest): Promise<ModelReply>;
}

export interface ModelRequest {
  system: string;
  /** Starts with a customer's message, and every tool call in it is followed by its result. */
  messages: ChatMessage[];
  tools: ToolSpec[];
  signal: AbortSignal;
  /** They belong to the last customer's message. A model that takes no images is told that there were some. */
  images?: Image[];
  /** Its answer is for Turno's code, so none of it is shown to the customer as it arrives. */
  unseen?: boolean;
  /** Asks for a stream. It gets all the visible text so far, and an empty text when a try is taken back. */
  onText?(text: string): void;
  /** Hears of each try that gave no reply, also when a later one succeeds or the signal fires. */
  onFailedTry?(failed: FailedTry): void;
}

/** One request to a provider that gave no reply. */
export interface FailedTry {
  /** What it cost. The tokens of a later reply do not include it. */
  tokens: Tokens;
  /** For the admin. Null for a try that the signal stopped. */
  error: string | null;
}

/** What the failed tries of one call cost, and the first one's error, which a time-out would otherwise hide. */
export class FailedTries {
  tokens: Tokens = { input: 0, output: 0 };
  private firstError: string | null = null;

  readonly add = ({ tokens, error }: FailedTry): void => {
    this.tokens = addTokens(this.tokens, tokens);
    this.firstError ??= error;
  };

  /** The call's error, given its last. */
  endingIn(last: string): string {
    return this.firstError && this.firstError !== last ? `${this.firstError}; then ${last}` : last;
  }
}

export function addTokens(a: Tokens, b: Tokens): Tokens {
  return { input: a.input + b.input, output: a.output + b.output };
}

export interface Image {
  mimeType: string;
  bytes: Uint8Array;
}

/** A tool as it is described to a model. */
export interface ToolSpec {
  /** Any text, such as `integration:discord:send-message`. The client maps it on the wire, and back. */
  name: string;
  description: string;
  /** A JSON Schema of an object. */
  parameters: Record<string, unknown>;
}

export type ChatMessage =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: ToolCall[]; memo?: ProviderMemo }
  | { role: 'tool'; callId: string; result: string };

export interface ToolCall {
  /** Never empty, and unique within its reply. */
  id: string;
  /** As the model gave it, so perhaps no tool's name. */
  name: string;
  /** As the model gave them, so perhaps blank or not JSON. */
  arguments: string;
}

/**
 * What a provider wants back with its own message, such as reasoning or a signature. It is stored with the
 * run, goes back to that provider only, and is shown to nobody.
 */
export interface ProviderMemo {
  provider: string;
  reasoning?: string;
  reasoningDetails?: unknown[];
  /** By call id. */
  callExtras?: Record<string, unknown>;
}

export interface Tokens {
  input: number;
  output: number;
}

/** A provider's slug, and the name by which one of its models is asked for. Prices go by both. */
export interface ProviderModel {
  provider: string;
  model: string;
}

export interface ModelReply {
  /** What a customer may read, with no reasoning in it. Empty when there is nothing of the kind. */
  text: string;
  /** Empty when the reply was cut off, since its calls may be incomplete. */
  calls: ToolCall[];
  memo?: ProviderMemo;
  /** Zero where the provider does not say. */
  tokens: Tokens;
  model: string;
  /** Who was asked. `model` is the provider's own word, which may name a dated edition. */
  asked?: ProviderModel;
  /** For the admin: the reply was cut off, filtered or refused. */
  warning?: string;
}

/** A model call that failed. The message is for the admin: it may quote the provider, and never holds a key. */
export class ModelError extends Error {}

/** A provider's answer to a request for embeddings or a transcript was unusable, and still cost `tokens`. */
export class WastedAnswer extends ModelError {
  constructor(
    message: string,
    readonly tokens: number,
  ) {
    super(message);
  }
}

/** The model takes no images, and the message has nothing else. */
export class ImagesUnsupported extends ModelError {}
