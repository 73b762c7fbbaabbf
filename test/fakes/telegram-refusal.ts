export class Refusal extends Error {
  constructor(
    readonly code: number,
    description: string,
    readonly parameters?: object,
  ) {
    super(description);
  }
}

export const badRequest = (why: string, parameters?: object) =>
  new Refusal(400, `Bad Request: ${why}`, parameters);
