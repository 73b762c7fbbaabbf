export type TableRow = Record<string, unknown>;
/** A value in a column of one of the integration's own database tables. */
export type TableValue = string | number | boolean | Date;

export interface Comparison {
  ne?: TableValue | null;
  gt?: TableValue;
  gte?: TableValue;
  lt?: TableValue;
  lte?: TableValue;
  in?: TableValue[];
}

/** Every column must match. `undefined` is refused, so that a missing value never widens a delete. */
export type Where = Record<string, TableValue | null | Comparison>;

export interface FindOptions {
  orderBy?: Record<string, 'asc' | 'desc'>;
  /** 100 if left out, and 1000 at most. */
  limit?: number;
  offset?: number;
}

/** This tenant's copy of a table that the integration's migrations made. Rows come back as JSON. */
export interface Table<Row = TableRow> {
  /** Throws an `IntegrationError` with `statusCode` 409 when a unique column has that value already. */
  insert(row: Partial<Row>): Promise<Row>;
  find(where?: Where, options?: FindOptions): Promise<Row[]>;
  /** Gives the number of rows that it changed. */
  update(where: Where, changes: Partial<Row>): Promise<number>;
  /** Gives the number of rows that it deleted. */
  delete(where: Where): Promise<number>;
}

export type LogLevel = 'debug' | 'info' | 'warn' | 'error';
export type IntegrationLogger = Record<LogLevel, (message: string, fields?: object) => void>;

export interface IntegrationContext<Config = Record<string, unknown>> {
  /** This tenant's config, with its secrets. */
  config: Config;
  getConfig(): Promise<Config>;
  /** Writes to the integration's log, as `console` does. Secrets are taken out. */
  logger: IntegrationLogger;
  table<Row = TableRow>(name: string): Table<Row>;
  /** Fires when the time is up. The handler is stopped a moment later. */
  signal: AbortSignal;
  /** The same for every retry of a call, and when a call is repeated after a crash. */
  idempotencyKey: string;
  tenantId: string;
  /** The customer that the call is for, if any. The server sets it, so scope a customer's rows by it. */
  contactId: string | null;
  /** Their name, and a phone (in E.164) and an email that staff gave or a service vouched for. */
  contact?: { name: string | null; phone: string | null; email: string | null; tags: string[] } | null;
  /** The call is made for the business itself, and may see every customer's rows. */
  staff: boolean;
}

export interface IntegrationErrorOptions extends ErrorOptions {
  /** The status that the outside service gave. */
  statusCode?: number;
  /** Calling again may work, and can do no harm. */
  retryable?: boolean;
  /** How long the service asked to be left alone. */
  retryAfterMs?: number;
  /** The input is at fault, so the circuit breaker does not count it. */
  invalidInput?: boolean;
  /** The config can never work again, as with a revoked token. The integration is deactivated at once. */
  deactivate?: boolean;
}

/** A failure whose message a model may read. Of any other error it learns only that the tool failed. */
export class IntegrationError extends Error {
  override readonly name = 'IntegrationError';
  readonly statusCode: number | undefined;
  readonly retryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly invalidInput: boolean;
  readonly deactivate: boolean;

  constructor(message: string, options: IntegrationErrorOptions = {}) {
    super(message, options);
    this.statusCode = options.statusCode;
    this.retryable = options.retryable ?? false;
    this.retryAfterMs = options.retryAfterMs;
    this.invalidInput = options.invalidInput ?? false;
    this.deactivate = options.deactivate ?? false;
  }
}

/** Recognises the error by its name, since an integration may bring its own copy of this module. */
export function isIntegrationError(error: unknown): error is IntegrationError {
  return error instanceof Error && error.name === 'IntegrationError';
}

export type Action<Input = unknown, Result = unknown, Config = Record<string, unknown>> = (
  context: IntegrationContext<Config>,
  input: Input,
) => Promise<Result>;

/** Makes a handler file's default export. An error that the handler did not foresee is logged with its stack. */
export function defineAction<Input, Result, Config = Record<string, unknown>>(
  handler: (context: IntegrationContext<Config>, input: Input) => Result | Promise<Result>,
): Action<Input, Result, Config> {
  return async (context, input) => {
    try {
      return await handler(context, input);
    } catch (error) {
      if (!isIntegrationError(error)) context.logger.error('The handler threw', { error });
      throw error;
    }
  };
}
