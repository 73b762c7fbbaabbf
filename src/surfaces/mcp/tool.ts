import { z } from 'zod';
import type { Caller } from '../../core/access/caller.js';
import { type Input, parseInput, says } from '../../platform/input.js';
import { MAX_PAGE_SIZE, nextCursor, type Page } from '../../platform/page.js';
import type { UseCases } from '../use-cases.js';

export interface Call {
  use: UseCases;
  caller: Caller;
}

export type Arguments = Record<string, unknown>;
export type Shape = Record<string, z.ZodType>;

export interface Action {
  summary: string;
  /** All of its arguments, for the listing. */
  shape: Shape;
  readOnly: boolean;
  run(call: Call, args: Arguments): Promise<object>;
}

/** One action, or several that the argument `action` chooses from. */
export type Tool = {
  name: string;
  title: string;
  /** What a model should know beyond each action's summary. */
  guide?: string;
  /** Other names that an argument may arrive under. */
  aliases?: Record<string, string>;
} & ({ action: Action } | { actions: Record<string, Action> });

interface ActionSpec<Own extends Shape, Passed extends Shape> {
  summary: string;
  readOnly?: true;
  /** Arguments that are checked here, such as what REST has in its path. */
  takes?: Own;
  /** Arguments that are only listed here. The use case checks them, so its errors are those of every surface. */
  passes?: Passed;
  run(call: Call, own: z.output<z.ZodObject<Own>>, passed: Input<z.ZodObject<Passed>>): Promise<object>;
}

export function action<Own extends Shape = Record<never, never>, Passed extends Shape = Record<never, never>>(
  spec: ActionSpec<Own, Passed>,
): Action {
  const { summary, takes, passes, readOnly = false } = spec;
  const ownSchema = z.strictObject(takes ?? {});
  const isOwn = (name: string): boolean => !passes || Object.hasOwn(ownSchema.shape, name);
  return {
    summary,
    shape: { ...takes, ...passes },
    readOnly,
    run(call, args) {
      const entries = Object.entries(args);
      // Models write null for an argument that they mean to leave out.
      const own = Object.fromEntries(entries.filter(([name, value]) => isOwn(name) && value !== null));
      const passed = Object.fromEntries(entries.filter(([name]) => !isOwn(name)));
      // `takes` is missing only where `Own` is the empty default, and the use case parses what is passed.
      return spec.run(
        call,
        parseInput(ownSchema, own) as z.output<z.ZodObject<Own>>,
        passed as Input<z.ZodObject<Passed>>,
      );
    },
  };
}

export function callTool(tool: Tool, call: Call, given: Arguments): Promise<object> {
  const args = { ...given };
  for (const [alias, name] of Object.entries(tool.aliases ?? {})) {
    if (!(alias in args) || name in args) continue;
    args[name] = args[alias];
    delete args[alias];
  }
  const run = async (name: string, chosen: Action, own: Arguments): Promise<object> => {
    const result = await chosen.run(call, own);
    if (!chosen.readOnly) await call.use.audit.record(call.caller, name, own, result);
    return result;
  };
  if ('action' in tool) return run(tool.name, tool.action, args);

  const { action: _, ...rest } = args;
  const names = Object.keys(tool.actions);
  const choice = z.object({ action: z.enum(names, `must be one of: ${names.join(', ')}`) });
  const name = parseInput(choice, args).action;
  // The schema lets only these actions' names through.
  return run(`${tool.name}.${name}`, tool.actions[name] as Action, rest);
}

export const paging = {
  first: z.int().min(0).max(MAX_PAGE_SIZE).optional().describe('How many to list. 20 if left out.'),
  after: z.string().optional().describe('The next_cursor of the page before.'),
};

export const moment = z.iso
  .datetime({
    offset: true,
    error: says('bad_moment', 'must be a time with its zone, such as 2027-03-20T09:00:00Z'),
  })
  .transform((text) => new Date(text));

export async function pageJson<Row>(
  name: string,
  page: Page<Row>,
  rowJson: (row: Row) => object,
): Promise<object> {
  return {
    [name]: page.edges.map(({ node }) => rowJson(node)),
    total: await page.count(),
    next_cursor: nextCursor(page),
  };
}
