import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Log } from '../../platform/log.js';
import type { Issue } from '../../sdk/problem.js';
import type { Definition } from './manifest.js';

/** Seen from `dist/src/features/integrations`. */
const SHIPPED = fileURLToPath(new URL('../../../../integrations', import.meta.url));

export interface BrokenIntegration {
  folder: string;
  problems: string[];
}

interface Contents {
  definitions: Map<string, Definition>;
  broken: BrokenIntegration[];
}

export function describeIssue({ path, message }: Pick<Issue, 'path' | 'message'>): string {
  return path ? `${path}: ${message}` : message;
}

/** The integrations on disk. They are read once, when first asked for: a gateway that uses none pays nothing. */
export class Catalog {
  private contents: Promise<Contents> | undefined;

  constructor(
    private readonly folder: string | null,
    private readonly log: Log,
  ) {}

  read(): Promise<Contents> {
    this.contents ??= this.load();
    return this.contents;
  }

  async find(slug: string): Promise<Definition | undefined> {
    return (await this.read()).definitions.get(slug);
  }

  private async load(): Promise<Contents> {
    const { readIntegration } = await import('./manifest.js');
    const contents: Contents = { definitions: new Map(), broken: [] };
    // The operator's come last, so one of theirs replaces a shipped one with its slug.
    for (const parent of this.folder ? [SHIPPED, this.folder] : [SHIPPED]) {
      const owners = new Map<string, string>();
      for (const folder of subfolders(parent)) {
        const reading = await readIntegration(join(parent, folder));
        const { definition } = reading;
        const owner = definition && owners.get(definition.slug);
        if (definition && !owner) {
          owners.set(definition.slug, folder);
          contents.definitions.set(definition.slug, definition);
          continue;
        }
        const problems = owner
          ? [`slug: the folder "${owner}" has it too`]
          : reading.problems.map(describeIssue);
        contents.broken.push({ folder, problems });
        this.log.warn({ folder, problems }, 'An integration is broken, and was left out');
      }
    }
    return contents;
  }
}

function subfolders(parent: string): string[] {
  return readdirSync(parent)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .filter((name) => statSync(join(parent, name), { throwIfNoEntry: false })?.isDirectory())
    .sort();
}
