import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { notFound } from '../../platform/errors.js';
import type { Log } from '../../platform/log.js';
import { publicError } from '../../platform/public-error.js';
import { VERSION } from '../../platform/version.js';
import { INSTRUCTIONS } from './guide.js';
import { listing } from './listing.js';
import { type Call, callTool, type Tool } from './tool.js';
import { agentsTool, getAgentTool, updateAgentTool } from './tools/agents.js';
import { aiTool } from './tools/ai.js';
import { broadcastsTool } from './tools/broadcasts.js';
import { calendarsTool } from './tools/calendars.js';
import { contactsTool } from './tools/contacts.js';
import { conversationsTool } from './tools/conversations.js';
import { dataTool } from './tools/data.js';
import { filesTool } from './tools/files.js';
import { httpToolsTool } from './tools/http-tools.js';
import { INTEGRATION_TOOLS } from './tools/integrations.js';
import { knowledgeTool } from './tools/knowledge.js';
import { messagesTool } from './tools/messages.js';
import { setupTool } from './tools/setup.js';
import { webhooksTool } from './tools/webhooks.js';

export const TOOLS = [
  agentsTool,
  aiTool,
  getAgentTool,
  updateAgentTool,
  dataTool,
  knowledgeTool,
  filesTool,
  contactsTool,
  conversationsTool,
  messagesTool,
  broadcastsTool,
  calendarsTool,
  webhooksTool,
  httpToolsTool,
  setupTool,
  ...INTEGRATION_TOOLS,
];
const LISTED = TOOLS.map(listing);
const BY_NAME = new Map<string, Tool>([
  ...TOOLS.map((tool): [string, Tool] => [tool.name, tool]),
  ['fyso_agents', agentsTool],
  ['fyso_ai', aiTool],
]);

/** Each request has a server of its own, which would otherwise build one of these. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

/** Answers one POST for a caller who is already known. */
export async function answer(
  { body, protocolVersion }: { body: Buffer | undefined; protocolVersion: string | undefined },
  call: Call,
  log: Log,
): Promise<Response> {
  // The SDK's higher-level server would check arguments itself, and answer without our codes and issues.
  const server = new Server(
    { name: 'turno', title: 'Turno', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS, jsonSchemaValidator },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: LISTED }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }): Promise<CallToolResult> => {
    const tool = BY_NAME.get(params.name);
    if (!tool) {
      const { message, ...details } = notFound('tool', params.name).toJSON();
      throw new McpError(ErrorCode.InvalidParams, message, details);
    }
    try {
      return resultOf(await callTool(tool, call, params.arguments ?? {}));
    } catch (error) {
      return { ...resultOf({ error: publicError(error, log).toJSON() }), isError: true };
    }
  });
  // A cancelled request is never answered, so one cancelled within its own batch would hold the POST open.
  server.removeNotificationHandler('notifications/cancelled');

  const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
  await server.connect(transport);
  const headers = {
    // Answers are always JSON, so a plain HTTP client need not offer to read a stream.
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(protocolVersion && { 'mcp-protocol-version': protocolVersion }),
  };
  const text = new TextDecoder().decode(body);
  return transport
    .handleRequest(new Request('http://turno/mcp', { method: 'POST', headers, body: text }))
    .finally(() => server.close());
}

function resultOf(json: object): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(json) }], structuredContent: { ...json } };
}
