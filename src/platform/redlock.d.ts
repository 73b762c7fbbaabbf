/** Redlock's package hides its types from ES modules. This is the part that Turno uses. */
declare module 'redlock' {
  export interface ScriptClient {
    evalsha(hash: string, keyCount: number, args: (string | number)[]): Promise<unknown>;
    eval(script: string, keyCount: number, args: (string | number)[]): Promise<unknown>;
  }

  export interface Lock {
    /** By this process's clock, less an allowance for drift. */
    expiration: number;
    extend(durationMs: number): Promise<Lock>;
    release(): Promise<unknown>;
  }

  export default class Redlock {
    constructor(clients: ScriptClient[], settings: { retryCount: number });
    acquire(resources: string[], durationMs: number): Promise<Lock>;
  }
}
