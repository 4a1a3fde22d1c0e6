import type { serveMcp as Serve } from './serve-mcp.ts';

/** Most pipelines speak no MCP, and need not load it. */
export const serveMcp: typeof Serve = async (...asked) => (await import('./serve-mcp.ts')).serveMcp(...asked);
