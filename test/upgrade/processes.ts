import { execFile, fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Gateway } from '../support/gateway.js';
import { scratchFolder } from '../support/storage.js';

export const manifestOf = (build: string) => JSON.parse(readFileSync(join(build, 'package.json'), 'utf8'));

/** A released gateway. It runs under its own commit's test launcher, which knows where that commit's modules are. */
export class ReleasedGateway extends Gateway {
  constructor(
    private readonly build: string,
    env: object,
    options = {},
  ) {
    super(env, options);
  }

  override launch() {
    this.child = fork(join(this.build, 'test/support/probed-main.mjs'), [JSON.stringify(this.options)], {
      env: { PATH: process.env.PATH, ...this.env },
      cwd: scratchFolder(),
      silent: true,
      execArgv: [],
    });
    this.exited = once(this.child, 'close').then(([code]) => code);
    for (const stream of [this.child.stdout, this.child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.output += text;
      });
    }
    return this;
  }
}

/** What a build's `turno` prints for a command that must succeed. */
export async function turno(build: string, env: object, ...args: string[]): Promise<string> {
  const main = join(build, manifestOf(build).bin.turno);
  const options = { env: { PATH: process.env.PATH, ...env }, cwd: scratchFolder() };
  return (await promisify(execFile)(process.execPath, [main, ...args], options)).stdout;
}
