import { z } from 'zod';
import {
  agentConfig,
  agentInput,
  defaultConfig,
  precompileRegexes,
} from '../../../core/agents/agent-input.js';
import { draftDiffers, prepareDraft } from '../../../core/agents/drafts.js';
import { Agent, type AgentVersion } from '../../../core/agents/entities.js';
import { findVersion } from '../../../core/agents/find-agent.js';
import type { FeatureNeeds } from '../../../core/feature.js';
import { type Json, type SetupPart, setupPart } from '../../../core/setup/part.js';
import { flowShape } from '../../../engine/flow/shape.js';
import { Intents } from '../../../engine/language/intents/intents.js';
import { fileLists } from '../../../engine/reply-files.js';
import { slug } from '../../../platform/slug.js';
import { problem } from '../../../sdk/problem.js';

const { name, status } = agentInput.shape;
const schema = z
  .strictObject({ slug, name, status, ...agentConfig.partial().shape, flow: flowShape.nullish() })
  .transform((agent) => {
    // A node reads best with its type at the top, and its exits at the end.
    for (const nodes of [agent.flow?.nodes, agent.flow?.global_nodes]) {
      for (const [index, { id, type, edges, ...rest }] of nodes?.entries() ?? [])
        Object.assign(nodes ?? [], { [index]: { id, type, ...rest, ...(edges && { edges }) } });
    }
    return agent;
  });

const filesOf = ({ files, rules = [], flow = null }: Omit<z.infer<typeof schema>, 'slug' | 'name'>) =>
  fileLists({ files, rules, flow }).map(({ names }) => names);

/** An agent's file has the version that customers get, and applying one publishes it. */
export function agentsPart({ database, agents, toolbox }: FeatureNeeds): SetupPart {
  /** The published version, and the draft if it holds anything else. */
  const versionsOf = async (agent: Agent): Promise<{ live: AgentVersion; draft?: AgentVersion }> => {
    const live = await findVersion(database.em(), agent, agent.publishedVersion);
    const last = await findVersion(database.em(), agent, agent.currentVersion);
    const differs = draftDiffers({ config: last.config, sharedPrompt: last.sharedPrompt ?? null }, live);
    return { live, draft: differs ? last : undefined };
  };

  return setupPart({
    kind: 'agents',
    layout: 'folder',
    schema,
    texts: ['system_prompt'],
    namesOthers: true,
    nameOf: (data) => data.slug,

    async read({ tenantId }) {
      const things = [];
      for (const agent of await database.em().find(Agent, { tenantId }, { orderBy: { slug: 'asc' } })) {
        const { live, draft } = await versionsOf(agent);
        const text = 'Has a draft that is not published. The file has the published version.';
        things.push({
          id: agent.id,
          data: { slug: agent.slug, name: agent.name, status: agent.status, ...live.config } satisfies Json,
          unwritten: { shared_prompt: live.sharedPrompt ?? '' },
          notes: draft ? [problem('setup_draft_left_out', text)] : [],
        });
      }
      return things;
    },

    async warmUp(data) {
      await precompileRegexes(data);
      await new Intents(agentConfig.shape.intents.safeParse(Object(data).intents).data).prepare();
    },

    follows: (data) => [
      `prompts/${data.prompt_template}`,
      ...filesOf(data).flatMap((names) => names.map((file) => `files/${file}`)),
    ],

    async save(data, { caller, fileId, tell }, old) {
      const { slug, name, status = 'active', ...given } = structuredClone(data);
      for (const names of filesOf(given))
        for (const [index, file] of names.entries()) names[index] = fileId(file) ?? file;
      const config = { ...defaultConfig(), ...given };
      if (!old) return agents.create(caller, { slug, name, status, ...config });

      const { live, draft } = await versionsOf(await agents.get(caller, slug));
      const wanted = await prepareDraft(
        database.em(),
        toolbox,
        caller.tenantId,
        live,
        structuredClone(config),
      );
      if (!draftDiffers(wanted, live)) return agents.update(caller, slug, { name, status });
      if (draft && draftDiffers(wanted, draft)) {
        const text =
          "Replaces an unpublished draft by {author}, which stays in the agent's history as version {version}.";
        tell(
          problem('setup_draft_replaced', text, { author: draft.author, version: draft.version }),
          'overwrite_drafts',
        );
      }
      // The checks run once everything is in place.
      return agents.update(caller, slug, { name, status, ...config, publish: true, force: true });
    },

    async losses({ tenantId }, id) {
      const [counts] = await database.query<{ conversations: number; channels: number }>(
        `select (select count(*)::int from conversations where tenant_id = $1 and agent_id = $2) as conversations,
           (select count(*)::int from channels where tenant_id = $1 and agent_id = $2 and state <> 'disconnected') as channels`,
        [tenantId, id],
      );
      const { conversations = 0, channels = 0 } = counts ?? {};
      const text = 'Its conversations ({conversations}) and its channels ({channels}) go with it.';
      return [problem('setup_agent_losses', text, { conversations, channels })];
    },
    remove: ({ id }, { caller }) => agents.delete(caller, id),
  });
}
