import * as z from 'zod/mini';
import { mcpServersSchema } from './mcp.ts';
import { EFFORTS } from './options.ts';

const positive = (fallback: number) => z._default(z.number().check(z.positive()), fallback);

/** `settings.json` in Rookery's home. Keys are kept apart, in `keys.json`. */
export const settingsSchema = z.object({
  /** The main endpoint, unless `ANTHROPIC_BASE_URL` is set. */
  baseUrl: z.optional(z.string()),
  model: z.optional(z.string()),
  effort: z._default(z.enum(EFFORTS), 'medium'),
  agents: z._default(z.string(), 'auto'),
  /** Further endpoints by name. Their models are called `NAME:ID`. */
  endpoints: z._default(z.record(z.string(), z.object({ url: z.string() })), {}),
  /** Facts that an endpoint does not report, by model. Prices are in dollars per million tokens. */
  models: z._default(
    z.record(
      z.string(),
      z.object({
        window: z.optional(z.number()),
        price: z.optional(z.object({ input: z.number(), output: z.number(), cacheRead: z.number() })),
      }),
    ),
    {},
  ),
  /** Under `agents: auto`, the model for `explore` helpers in place of the economy one. */
  exploreModel: z.optional(z.string()),
  /** For every folder, in the form that `.mcp.json` has. */
  mcpServers: z.optional(mcpServersSchema),
  fetchTimeoutSeconds: positive(30),
  helperDepth: z._default(z.literal([1, 2]), 1),
  askBeforeReadOnlyHelpers: z._default(z.boolean(), false),
  compactAtTokens: positive(300_000),
  goalTurns: positive(50),
  goalCostUsd: positive(20),
  goalMinutes: positive(480),
  goalTokens: positive(100_000_000),
  turnSteps: positive(500),
  turnCostUsd: positive(10),
  turnTokens: positive(50_000_000),
  checkTimeoutSeconds: positive(1800),
  /** How long a request is retried: in a goal, and elsewhere. */
  goalRetrySeconds: positive(900),
  retrySeconds: positive(120),
  firstRetrySeconds: positive(0.5),
  silenceSeconds: positive(180),
});

export type Settings = z.infer<typeof settingsSchema>;
