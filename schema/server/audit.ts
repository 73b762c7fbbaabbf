import { defaultFieldResolver, type GraphQLSchema } from 'graphql';
import type { Context } from '../context.js';

/** Puts every mutation that succeeds on the audit list, so that a new one cannot be forgotten. */
export function auditMutations(schema: GraphQLSchema): void {
  for (const field of Object.values(schema.getMutationType()?.getFields() ?? {})) {
    const { resolve = defaultFieldResolver } = field;
    field.resolve = async (parent, args, context: Context, info) => {
      const result = await resolve(parent, args, context, info);
      await context.use.audit.record(context.caller, field.name, args, result);
      return result;
    };
  }
}
