import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { Command } from 'commander';
import type { Api } from '../api.js';
import { handle, subcommand } from '../command.js';
import { Failure } from '../failure.js';
import { note } from '../output.js';

export function addMcpCommand(program: Command): void {
  handle(
    subcommand(program, 'mcp', "Serve the running gateway's MCP tools over stdio, for desktop clients.", [
      'TURNO_DATA_DIR=/srv/turno/turno-data turno mcp',
      'TURNO_URL=https://turno.example.com TURNO_TOKEN=$KEY turno mcp',
    ]),
    ({ api }) => relay(api),
  );
}

/** Forwards each request on standard input as one POST. The gateway keeps no session, so it may restart meanwhile. */
async function relay(api: Api): Promise<void> {
  const [{ StdioServerTransport }, { ErrorCode, isJSONRPCRequest }] = await Promise.all([
    import('@modelcontextprotocol/sdk/server/stdio.js'),
    import('@modelcontextprotocol/sdk/types.js'),
  ]);
  const stdio = new StdioServerTransport();

  const forward = async (request: JSONRPCMessage): Promise<void> => {
    // With no session, there is nothing that a notification could change.
    if (!isJSONRPCRequest(request)) return;
    try {
      await stdio.send(await api.rest('POST', '/mcp', request));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const { code, message, problem, issues } = error;
      note(`turno: ${code}: ${message}`);
      await stdio.send({
        jsonrpc: '2.0',
        id: request.id,
        error: { code: ErrorCode.InternalError, message, data: { code, problem, issues } },
      });
    }
  };

  stdio.onmessage = forward;
  stdio.onerror = () =>
    note('turno: a line of standard input was not a JSON-RPC message, and was passed over.');
  await stdio.start();
}
