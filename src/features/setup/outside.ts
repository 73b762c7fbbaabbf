/** Ends a step of a transaction that needs slow work done first. */
export class Waiting extends Error {}

const AT_ONCE = 4;

/**
 * Slow work, such as a model's answer, that a transaction asks for and must not wait for: it holds the tenant's locks,
 * and on the embedded database the only connection. The transaction is rolled back, the work is done, and it runs again.
 */
export class OutsideWork {
  private readonly done = new Map<string, () => unknown>();
  private readonly asked = new Map<string, () => Promise<unknown>>();

  get isWaiting(): boolean {
    return this.asked.size > 0;
  }

  /** What `work` gave or threw, once it has been done. Until then it throws `Waiting`. */
  readonly result = <Result>(key: string, work: () => Promise<Result>): Result => {
    const outcome = this.done.get(key);
    // A key always stands for the same work.
    if (outcome) return outcome() as Result;
    this.asked.set(key, work);
    throw new Waiting();
  };

  async catchUp(): Promise<void> {
    const queue = this.asked.entries();
    const worker = async (): Promise<void> => {
      for (const [key, work] of queue) {
        const outcome = await work().then(
          (result) => () => result,
          (error: unknown) => () => {
            throw error;
          },
        );
        this.done.set(key, outcome);
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, worker));
    this.asked.clear();
  }
}
