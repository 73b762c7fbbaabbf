import type { FastifyInstance } from 'fastify';
import { serveAsset } from './asset.js';

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "connect-src 'self'",
  "img-src 'self' data:",
  "media-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const ICON = `<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 32 32'><rect width='32' height='32' rx='8' fill='%230f766e'/><path d='M9 10h14M16 10v14' stroke='white' stroke-width='4' stroke-linecap='round'/></svg>`;

const PAGE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Turno</title>
<link rel="icon" href="data:image/svg+xml,${ICON}">
<link rel="stylesheet" href="/console/assets/console.css">
<script type="module" src="/console/assets/console.js"></script>
</head>
<body></body>
</html>
`;

const ASSETS = { 'console.js': 'text/javascript', 'console.css': 'text/css' };

/**
 * Serves the console's page and its assets. The page holds no data and is the same at every path, so any address in
 * the console can be opened.
 */
export function registerConsole(server: FastifyInstance): void {
  for (const path of ['/console', '/console/*']) {
    server.get(path, (_request, reply) =>
      reply
        .type('text/html; charset=utf-8')
        .headers({
          'content-security-policy': POLICY,
          'referrer-policy': 'no-referrer',
          'cache-control': 'no-cache',
        })
        .send(PAGE),
    );
  }
  for (const [name, type] of Object.entries(ASSETS)) {
    const file = new URL(`../../console/assets/${name}`, import.meta.url);
    const headers = { 'cache-control': 'no-cache', 'x-content-type-options': 'nosniff' };
    server.get(`/console/assets/${name}`, serveAsset(file, type, headers));
  }
}
