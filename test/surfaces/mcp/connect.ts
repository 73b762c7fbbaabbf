import { Client as McpClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished } from 'vitest';
import { MAIN } from '../../support/gateway.js';
import { scratchFolder } from '../../support/storage.js';

export const TRANSPORTS = ['http', 'stdio'];

function transportOf({ target, token, headers }, kind) {
  if (kind === 'http') {
    return new StreamableHTTPClientTransport(new URL(`${target.url}/mcp`), {
      requestInit: { headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers } },
    });
  }
  return new StdioClientTransport({
    command: process.execPath,
    args: [MAIN, 'mcp', ...(headers['x-tenant'] ? ['--tenant', headers['x-tenant']] : [])],
    env: { TURNO_URL: target.url, TURNO_TOKEN: token },
    cwd: scratchFolder(),
    stderr: 'ignore',
  });
}

/** The SDK's own client, with an API client's server, token and tenant. */
export async function connect(client, kind = 'http') {
  const sdk = new McpClient({ name: 'tests', version: '1' });
  onTestFinished(() => sdk.close());
  await sdk.connect(transportOf(client, kind));

  const attempt = async (name, args) => {
    const { content, structuredContent, isError = false } = await sdk.callTool({ name, arguments: args });
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    expect('error' in structuredContent).toBe(isError);
    return structuredContent;
  };
  return {
    sdk,
    attempt,
    /** The result of a call that must succeed. */
    async call(name, args = {}) {
      const result = await attempt(name, args);
      if (result.error) throw new Error(`${name}: ${JSON.stringify(result.error)}`);
      return result;
    },
    refusal: async (name, args = {}) => (await attempt(name, args)).error,
  };
}
